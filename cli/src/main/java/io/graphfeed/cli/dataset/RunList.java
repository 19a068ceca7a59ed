package io.graphfeed.cli.dataset;

import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.DatasetRun;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.List;

/** The table of a dataset's runs that {@code runs} and {@code restore} print. */
record RunList(List<DatasetRun> runs) implements Output.Report {
  @Override
  public String text() {
    StringBuilder text = new StringBuilder();
    text.append(line("run", "", "nodes", "edges", "features", "tasks", "size"));
    for (DatasetRun run : runs) {
      text.append(
          line(
              run.id(),
              run.current() ? "current" : "",
              Output.format("%,d", run.nodes()),
              Output.format("%,d", run.edges()),
              run.features(),
              run.tasks(),
              Sizes.bytes(run.bytes())));
    }
    return text.toString();
  }

  private static String line(Object... cells) {
    return Output.format("%-24s  %-7s %14s %16s %9s %6s %11s%n", cells);
  }
}
