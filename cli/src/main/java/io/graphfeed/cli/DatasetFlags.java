package io.graphfeed.cli;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.JavaVersion;
import io.graphfeed.dataset.internal.Locations;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import io.graphfeed.loader.spark.internal.HadoopStore;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The dataset that a command reads, and where a remote one is copied to. */
final class DatasetFlags {
  @Parameters(
      paramLabel = "DIR",
      description = "The dataset: a folder, or a URI such as s3a://bucket/graph.")
  private String location;

  @Option(
      names = "--copy-dir",
      paramLabel = "DIR",
      description = "Where each host keeps copies of remote files. Default: /var/tmp.")
  private @Nullable Path copyDirectory;

  @Option(
      names = "--copy-limit",
      paramLabel = "SIZE",
      converter = ByteCount.class,
      description = "The most that one user's copies take there. Default: half of the disk.")
  private @Nullable Long copyLimit;

  @Option(
      names = "--copy-threads",
      paramLabel = "N",
      description = "Blocks of a remote file that are read at once. Default: 8.")
  private @Nullable Integer copyThreads;

  boolean isRemote() {
    return Locations.localPath(location).isEmpty();
  }

  /** Adds these flags to {@code conf}, so that a session made from it copies in the same way. */
  GraphDataset open(Map<String, String> conf, PrintWriter log) {
    return Locations.localPath(location)
        .map(GraphDataset::open)
        .orElseGet(() -> GraphDataset.open(remote(conf, log)));
  }

  Verification verify(Map<String, String> conf, PrintWriter log) {
    return Locations.localPath(location)
        .map(Verification::of)
        .orElseGet(() -> Verification.ofRemote(() -> remote(conf, log)));
  }

  private RemoteDataset remote(Map<String, String> conf, PrintWriter log) {
    JavaVersion.checkRunsHadoop();
    if (copyDirectory != null) {
      conf.put(CopySettings.DIRECTORY, copyDirectory.toAbsolutePath().toString());
    }
    if (copyLimit != null) {
      conf.put(CopySettings.LIMIT, copyLimit.toString());
    }
    if (copyThreads != null) {
      conf.put(CopySettings.THREADS, copyThreads.toString());
    }
    return HadoopStore.datasetAt(location, conf, log::println);
  }
}
