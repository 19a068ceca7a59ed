package io.graphfeed.cli.preprocess;

import static io.graphfeed.cli.output.Output.format;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.PreprocessResult;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Prints a job's progress with the time so far, and at the end where that time went. */
final class StageLog {
  private final Consumer<String> log;
  private final long start;
  private final Map<String, Double> stageSeconds = new LinkedHashMap<>();
  private String stage = "Starting Spark and checking the job";
  private double stageStart;

  /** {@code start} is a reading of {@link System#nanoTime}. */
  StageLog(Consumer<String> log, long start) {
    this.log = log;
    this.start = start;
  }

  /** An indented line is a note on the stage before it. */
  void report(String line) {
    if (!line.startsWith(" ")) {
      endStage();
      stage = line;
    }
    log.accept(format("[%6.1f s] %s", seconds(), line));
  }

  private void endStage() {
    double now = seconds();
    stageSeconds.merge(stage, now - stageStart, Double::sum);
    stageStart = now;
  }

  private double seconds() {
    return (System.nanoTime() - start) / 1e9;
  }

  void summarize(PreprocessResult result, boolean wroteEdges) {
    endStage();
    Manifest manifest = result.manifest();
    double total = stageStart;
    log.accept(format("Finished in %.1f s", total));
    stageSeconds.forEach((name, seconds) -> log.accept(format("  %6.1f s  %s", seconds, name)));
    long edges = manifest.edgeTypes().stream().mapToLong(Manifest.EdgeType::count).sum();
    String rate = wroteEdges ? format(", %,d edges, %,.0f edges/s", edges, edges / total) : "";
    log.accept(
        format("Wrote %,d bytes to %s%s", bytesOfThisRun(manifest), result.location(), rate));
    if (result.rejectedRows() > 0) {
      String rejects = manifest.rejects();
      log.accept(
          format("Rejected rows: %,d", result.rejectedRows())
              + (rejects == null ? "" : "; see " + result.location() + "/" + rejects));
    }
  }

  private static long bytesOfThisRun(Manifest manifest) {
    return manifest.files().entrySet().stream()
        .filter(file -> file.getKey().contains(manifest.runId()))
        .mapToLong(file -> file.getValue().bytes())
        .sum();
  }
}
