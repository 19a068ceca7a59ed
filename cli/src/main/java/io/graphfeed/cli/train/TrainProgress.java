package io.graphfeed.cli.train;

import io.graphfeed.cli.load.LoadJob;
import io.graphfeed.cli.output.EpochProgress;
import io.graphfeed.cli.output.Output;
import io.graphfeed.djl.EpochResult;
import io.graphfeed.djl.Metric;
import io.graphfeed.djl.RankPlan;
import io.graphfeed.djl.TrainingListener;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shows training on stderr: a bar for each epoch, and then its loss and score. */
final class TrainProgress implements TrainingListener, AutoCloseable {
  private final PrintWriter log;
  private final UnaryOperator<String> flagFor;
  private @Nullable EpochProgress bar;

  TrainProgress(PrintWriter log, UnaryOperator<String> flagFor) {
    this.log = log;
    this.flagFor = flagFor;
  }

  @Override
  public void started(List<RankPlan> ranks, List<String> inputs) {
    for (RankPlan rank : ranks) {
      String where = rank.executor() == null ? "" : " of executor " + rank.executor();
      log.println("device" + where + ": " + rank.plan());
    }
    ranks.stream()
        .map(RankPlan::ignoredOptions)
        .distinct()
        .forEach(reasons -> LoadJob.reportIgnored(reasons, flagFor, log));
    inputs.forEach(input -> log.println("input of " + input));
  }

  @Override
  public void resumed(int epoch, long batch) {
    log.println("resuming at batch " + batch + " of epoch " + epoch);
  }

  @Override
  public void stepped(EpochResult soFar, long batches) {
    if (bar == null) {
      bar = new EpochProgress(log, soFar.epoch(), batches);
    }
    bar.show(TrainReport.rates(soFar), Output.format("loss %.4f, ", soFar.loss()));
  }

  @Override
  public void finished(EpochResult epoch, Metric metric) {
    close();
    log.println(TrainReport.figures(epoch, metric));
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
