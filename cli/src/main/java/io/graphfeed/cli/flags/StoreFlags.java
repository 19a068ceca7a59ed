package io.graphfeed.cli.flags;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** {@code --conf}, for the commands that never start Spark. */
public final class StoreFlags {
  @Option(
      names = "--conf",
      paramLabel = "K=V",
      description = "A spark.hadoop.* setting for remote files; may be repeated.")
  public Map<String, String> conf = new LinkedHashMap<>();
}
