package io.graphfeed.cli.flags;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that starts Spark. */
public final class SparkFlags {
  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "The Spark master. Default: spark-submit's, or else embedded.")
  public @Nullable String master;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "The heap of the embedded Spark, or of each executor, such as 1g.")
  public @Nullable String memory;

  @Option(names = "--conf", paramLabel = "K=V", description = "A Spark setting; may be repeated.")
  public Map<String, String> conf = new LinkedHashMap<>();

  public void check() {
    if (memory != null) {
      require(memory.matches("[1-9]\\d*[mMgG]"), "--memory is like 800m or 2g, not '%s'", memory);
    }
  }

  /** For a command that starts Spark only if it is given executors. */
  public void checkNeededBy(@Nullable Integer executors, boolean readsRemoteFiles) {
    require(executors == null || executors > 0, "--executors is 1 or more");
    require(executors != null || master == null, "--master needs --executors");
    require(
        executors != null || readsRemoteFiles || conf.isEmpty(),
        "--conf needs --executors, or a remote dataset or file of seeds");
  }
}
