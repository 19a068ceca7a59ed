package io.graphfeed.cli.flags;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flag {@code --conf}, for commands that read remote files but never start Spark. */
public final class StoreFlags {
  @Option(
      names = "--conf",
      paramLabel = "K=V",
      description =
          "Give a spark.hadoop.* setting for remote files. It may be repeated. Default: none.")
  public Map<String, String> conf = new LinkedHashMap<>();
}
