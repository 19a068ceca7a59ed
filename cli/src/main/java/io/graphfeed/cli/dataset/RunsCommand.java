package io.graphfeed.cli.dataset;

import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.StoreFlags;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.DatasetRuns;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "runs",
    description = "Lists a dataset's current run, and the replaced ones it keeps.")
public final class RunsCommand implements Runnable {
  @Parameters(paramLabel = "DIR", description = DatasetFlags.LOCATION_HELP)
  private String location;

  @Option(
      names = "--keep-runs",
      paramLabel = "N",
      description = "First delete the replaced runs beyond the last N. Default: keep all.")
  private @Nullable Integer keep;

  @Mixin private StoreFlags store;
  @Mixin private Output output;

  @Override
  public void run() {
    DatasetRuns runs = DatasetFlags.runsAt(location, store.conf);
    if (keep != null) {
      runs.keep(keep);
    }
    output.print(new RunList(runs.list()));
  }
}
