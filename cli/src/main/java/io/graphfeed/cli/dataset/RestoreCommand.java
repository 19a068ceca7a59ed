package io.graphfeed.cli.dataset;

import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.StoreFlags;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.DatasetRuns;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Makes one of a dataset's kept runs the current one.")
public final class RestoreCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "DIR", description = DatasetFlags.LOCATION_HELP)
  private String location;

  @Parameters(
      index = "1",
      paramLabel = "RUN",
      description = "Restore this run, which 'graphfeed runs' lists.")
  private String runId;

  @Mixin private StoreFlags store;
  @Mixin private Output output;

  @Override
  public void run() {
    DatasetRuns runs = DatasetFlags.runsAt(location, store.conf);
    runs.restore(runId);
    output.print(new RunList(runs.list()));
  }
}
