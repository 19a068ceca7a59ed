package io.graphfeed.cli;

import io.graphfeed.cli.bench.SyntheticGraph;
import io.graphfeed.cli.output.TemporaryFolder;
import io.graphfeed.dataset.GraphDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.ExitCode;

/** Runs commands on small graphs, so that the launcher can archive the classes they load. */
final class ClassListRehearsal {
  private ClassListRehearsal() {}

  /** The argument is {@code preprocess}, or {@code load} for the commands that need no Spark. */
  public static void main(String[] arguments) throws IOException {
    try (TemporaryFolder work = TemporaryFolder.create()) {
      if (arguments[0].equals("preprocess")) {
        preprocess(work.path());
      } else {
        load(work.path().resolve("graph"));
      }
    }
  }

  private static void load(Path directory) {
    SyntheticGraph.write(directory, 0.0001, false);
    String graph = directory.toString();
    run("--help");
    run("inspect", graph);
    run("verify", graph);
    run("load", graph, "--device=cpu", "--checksum");
    run("load", graph, "--device=cpu", "--json");
  }

  /** The demo reads text, and its id map serves as a Parquet table and for a query. */
  private static void preprocess(Path folder) throws IOException {
    Path papers = folder.resolve("papers");
    run("demo", "--out=" + papers);
    try (GraphDataset data = GraphDataset.open(papers)) {
      Path table = data.idMapFiles("paper").get(0);
      run(
          "preprocess",
          "--out=" + folder.resolve("loops"),
          "--edges=" + table,
          "--src=id",
          "--dst=id",
          "--nodes=" + table,
          "--features=row");
    }
    Path job = folder.resolve("job.yaml");
    Files.writeString(
        job, "edges:\n  - {type: 'a:b:a', sql: 'SELECT id AS src, id AS dst FROM range(9)'}\n");
    run("preprocess", job.toString(), "--out=" + folder.resolve("queried"));
  }

  private static void run(String... arguments) {
    if (Main.commandLine(arguments).execute(arguments) != ExitCode.OK) {
      throw new IllegalStateException("failed: " + String.join(" ", arguments));
    }
  }
}
