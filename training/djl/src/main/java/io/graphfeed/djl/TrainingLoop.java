package io.graphfeed.djl;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import io.graphfeed.djl.internal.checkpoint.Checkpoint;
import io.graphfeed.djl.internal.checkpoint.CheckpointFile;
import io.graphfeed.djl.internal.model.ModelShape;
import io.graphfeed.djl.internal.model.NodeInputSpec;
import io.graphfeed.djl.internal.model.OutputSpec;
import io.graphfeed.djl.internal.model.ResumableAdam;
import io.graphfeed.djl.internal.ranks.RankGroup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The loop over epochs and steps, which averages the ranks' gradients, updates the weights and
 * saves them.
 */
final class TrainingLoop {
  /** What the loop is to do. {@code batches} is the number in an epoch, over all ranks. */
  record Plan(
      Task task,
      ModelShape shape,
      ResumableAdam optimizer,
      int epochs,
      long batches,
      long weightKey,
      Map<String, String> settings,
      @Nullable Path checkpoint,
      int checkpointSteps) {}

  private final Plan plan;
  private final TrainingListener listener;
  private final boolean resumed;

  /** The weights and moments, which change in place. Its header is only the starting point. */
  private final Checkpoint<EpochResult> state;

  private final List<EpochResult> finished;
  private EpochResult current;
  private long nextBatch;
  private long steps;
  private long fingerprint;

  TrainingLoop(Plan plan, TrainingListener listener) {
    this.plan = plan;
    this.listener = listener;
    Path file = plan.checkpoint;
    resumed = file != null && Files.exists(file);
    state = file != null && resumed ? restored(plan, file) : initial(plan);
    finished = new ArrayList<>(state.header().finished());
    current = state.header().current();
    nextBatch = state.header().nextBatch();
    steps = state.header().steps();
    if (file != null) {
      CheckpointFile.prepare(file);
    }
  }

  private static Checkpoint<EpochResult> restored(Plan plan, Path file) {
    Checkpoint<EpochResult> saved = CheckpointFile.read(file, EpochResult.class);
    saved.requireSettings(plan.settings, file);
    saved.requireWithin(plan.epochs, file);
    return saved;
  }

  private static Checkpoint<EpochResult> initial(Plan plan) {
    float[] weights = plan.shape.initialWeights(plan.weightKey);
    return new Checkpoint<>(
        new Checkpoint.Header<>(
            plan.settings, 0, plan.shape, 0, List.of(), EpochResult.start(0), 0),
        weights,
        new float[weights.length],
        new float[weights.length]);
  }

  Training runOn(RankGroup<RankWorker> ranks) {
    List<RankPlan> places = ranks.callAll(RankWorker::plan);
    listener.started(places, plan.shape.inputs().stream().map(NodeInputSpec::toString).toList());
    if (plan.checkpoint != null) {
      fingerprint =
          ranks.callAll(RankWorker::fingerprint).stream().mapToLong(Long::longValue).sum();
      if (resumed) {
        state.requireFingerprint(fingerprint, plan.checkpoint);
        listener.resumed(current.epoch(), nextBatch);
      } else {
        // A file that cannot be written should fail before any work is lost.
        save();
      }
    }
    while (current.epoch() < plan.epochs) {
      finishEpoch(ranks);
    }
    return new Training(
        new GraphSage(plan.shape, state.weights()),
        metric(),
        List.copyOf(finished),
        evaluate(ranks, Split.TEST),
        places);
  }

  private void finishEpoch(RankGroup<RankWorker> ranks) {
    while (nextBatch < plan.batches) {
      step(ranks);
      if (steps % plan.checkpointSteps == 0 && nextBatch < plan.batches) {
        save();
      }
      listener.stepped(current, plan.batches);
    }
    EpochResult result =
        new EpochResult(
            current.epoch(),
            current.totals(),
            current.seconds(),
            evaluate(ranks, Split.VALIDATION));
    finished.add(result);
    current = EpochResult.start(result.epoch() + 1);
    nextBatch = 0;
    save();
    listener.finished(result, metric());
  }

  private void step(RankGroup<RankWorker> ranks) {
    long start = System.nanoTime();
    // Locals, because the call may be serialized and must not hold this loop.
    int epoch = current.epoch();
    long firstBatch = nextBatch;
    float[] weights = state.weights();
    List<RankWorker.Gradient> parts =
        ranks.callAll(worker -> worker.step(epoch, firstBatch, weights));
    Totals totals =
        parts.stream().map(RankWorker.Gradient::totals).reduce(Totals.NONE, Totals::plus);
    float[] gradient = meanOverSeeds(parts, totals);
    plan.optimizer.update(state.weights(), state.means(), state.squares(), gradient, ++steps);
    nextBatch += parts.size();
    double seconds = current.seconds() + (System.nanoTime() - start) / 1e9;
    current = new EpochResult(current.epoch(), current.totals().plus(totals), seconds, null);
  }

  /** Adds in the order of the ranks, so that rounding does not depend on which finished first. */
  private float[] meanOverSeeds(List<RankWorker.Gradient> parts, Totals totals) {
    float[] mean = new float[state.weights().length];
    float share = 1f / Math.max(1, totals.seeds());
    double sum = totals.lossSum();
    for (RankWorker.Gradient part : parts) {
      float[] values = part.values();
      for (int i = 0; i < values.length; i++) {
        mean[i] += share * values[i];
        sum += values[i];
      }
    }
    requireFinite(sum, "at batch " + nextBatch + " of epoch " + current.epoch());
    return mean;
  }

  private @Nullable Double evaluate(RankGroup<RankWorker> ranks, Split split) {
    if (!OutputSpec.hasLabels(plan.task, split)) {
      return null;
    }
    float[] weights = state.weights();
    Totals totals =
        ranks.callAll(worker -> worker.evaluate(split, weights)).stream()
            .reduce(Totals.NONE, Totals::plus);
    requireFinite(totals.lossSum(), "on the " + split + " split");
    return metric().valueOver(totals);
  }

  private static void requireFinite(double value, String where) {
    if (!Double.isFinite(value)) {
      throw new GraphFeedException(
          "the loss is not a finite number %s; lower the learning rate, or preprocess features that"
                  .formatted(where)
              + " are missing or very large with the transforms impute and standardize");
    }
  }

  private Metric metric() {
    return Metric.of(plan.shape.output().kind());
  }

  private void save() {
    if (plan.checkpoint != null) {
      Checkpoint.Header<EpochResult> header =
          new Checkpoint.Header<>(
              plan.settings, fingerprint, plan.shape, steps, finished, current, nextBatch);
      CheckpointFile.write(
          plan.checkpoint,
          new Checkpoint<>(header, state.weights(), state.means(), state.squares()));
    }
  }
}
