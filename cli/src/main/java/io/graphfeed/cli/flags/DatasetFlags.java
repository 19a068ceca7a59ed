package io.graphfeed.cli.flags;

import io.graphfeed.dataset.DatasetRuns;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.Verification;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.JavaVersion;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import io.graphfeed.loader.internal.ids.SparkJars;
import io.graphfeed.loader.spark.internal.storage.RemoteDatasets;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that name the dataset a command reads, and say how a remote one is copied. */
public final class DatasetFlags {
  public static final String LOCATION_HELP =
      "Use the dataset in this folder, or at a URI such as s3a://bucket/graph.";

  @Parameters(paramLabel = "DIR", description = LOCATION_HELP)
  private String location;

  @Option(
      names = "--run",
      paramLabel = "RUN",
      description = "Read one of the runs that 'graphfeed runs' lists. Default: the current one.")
  private @Nullable String runId;

  @Option(
      names = "--copy-dir",
      paramLabel = "DIR",
      description = "Keep each host's copies of remote files here. Default: /var/tmp.")
  private @Nullable Path copyDirectory;

  @Option(
      names = "--copy-limit",
      paramLabel = "SIZE",
      converter = ByteCount.class,
      description = "Let one user's copies take at most this much. Default: half of the disk.")
  private @Nullable Long copyLimit;

  @Option(
      names = "--copy-threads",
      paramLabel = "N",
      description = "Read N blocks of a remote file at once. Default: 8.")
  private @Nullable Integer copyThreads;

  public boolean isRemote() {
    return Locations.localPath(location).isEmpty();
  }

  /** Adds these flags to {@code conf}, so that a session made from it copies in the same way. */
  public GraphDataset open(Map<String, String> conf, PrintWriter log) {
    return open(runId, conf, log);
  }

  /** Opens the run that earlier work began on, unless {@code --run} names one or it is gone. */
  public GraphDataset resume(
      Optional<String> earlierRun, Map<String, String> conf, PrintWriter log) {
    if (runId == null && earlierRun.isPresent()) {
      try {
        GraphDataset data = open(earlierRun.get(), conf, log);
        log.println("Reading run " + data.runId() + ", on which the checkpoint began");
        return data;
      } catch (InvalidOptionException notKept) {
        // The checkpoint's own refusal says more.
      }
    }
    return open(conf, log);
  }

  private GraphDataset open(@Nullable String run, Map<String, String> conf, PrintWriter log) {
    GraphDataset data =
        Locations.localPath(location)
            .map(path -> GraphDataset.open(path, run))
            .orElseGet(() -> GraphDataset.open(remote(conf, log).atRun(run)));
    data.omissions().forEach(note -> log.println("graphfeed: " + note));
    return data;
  }

  public Verification verify(Map<String, String> conf, PrintWriter log) {
    return Locations.localPath(location)
        .map(path -> Verification.of(path, runId))
        .orElseGet(() -> Verification.ofRemote(() -> remote(conf, log).atRun(runId)));
  }

  public static DatasetRuns runsAt(String location, Map<String, String> conf) {
    Optional<Path> local = Locations.localPath(location);
    if (local.isPresent()) {
      return DatasetRuns.at(local.get());
    }
    requireHadoop();
    return DatasetRuns.in(RemoteDatasets.folderAt(location, conf));
  }

  private static void requireHadoop() {
    SparkJars.require("a remote dataset");
    JavaVersion.checkRunsHadoop();
  }

  private RemoteDataset remote(Map<String, String> conf, PrintWriter log) {
    requireHadoop();
    if (copyDirectory != null) {
      conf.put(CopySettings.DIRECTORY, copyDirectory.toAbsolutePath().toString());
    }
    if (copyLimit != null) {
      conf.put(CopySettings.LIMIT, copyLimit.toString());
    }
    if (copyThreads != null) {
      conf.put(CopySettings.THREADS, copyThreads.toString());
    }
    return RemoteDatasets.datasetAt(location, conf, log::println);
  }
}
