package io.graphfeed.djl;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.djl.internal.checkpoint.Checkpoint;
import io.graphfeed.djl.internal.checkpoint.CheckpointFile;
import io.graphfeed.djl.internal.engine.DjlJars;
import io.graphfeed.djl.internal.model.KeyedDropout;
import io.graphfeed.djl.internal.model.ModelShape;
import io.graphfeed.djl.internal.model.OutputSpec;
import io.graphfeed.djl.internal.model.ResumableAdam;
import io.graphfeed.djl.internal.ranks.RankGroup;
import io.graphfeed.djl.internal.ranks.ThreadRankGroup;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Remainder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits a {@link GraphSage} to a task on nodes, with Adam.
 *
 * <pre>{@code
 * LoaderBuilder options = Loader.on(data).sample(Sampler.neighbor(10, 10)).features("feat");
 * Training result = Trainer.on(options, "node_classification").epochs(20).fit();
 * }</pre>
 */
public final class Trainer {
  // Random streams that differ from those that the loader takes from the same seed.
  private static final int WEIGHT_STREAM = 100;
  private static final int DROPOUT_STREAM = 101;

  private final LoaderBuilder options;
  private final Task task;
  private final Map<String, String> callersSettings = new LinkedHashMap<>();
  private int hidden = 128;
  private double learningRate = 0.005;
  private double dropout = 0.5;
  private double weightDecay = 5e-4;
  private int epochs = 10;
  private long seed;
  private boolean checksum;
  private @Nullable Integer threads;
  private @Nullable Path checkpoint;
  private int checkpointSteps = 100;
  private TrainingListener listener = new TrainingListener() {};

  private Trainer(LoaderBuilder options, Task task) {
    this.options = options.copyFor(options.dataset());
    this.task = task;
  }

  /** The options give the sampler, features and placement. The trainer sets split and rank. */
  public static Trainer on(LoaderBuilder options, String task) {
    Task found = options.dataset().task(task);
    requireLearnable(found);
    return new Trainer(options, found);
  }

  /** Throws, with the cause and remedy, unless the task has labels of nodes to learn from. */
  public static void requireLearnable(Task task) {
    var unused = OutputSpec.kindOf(task);
  }

  /** The width of each layer, and of the embeddings. Default: 128. */
  public Trainer hidden(int size) {
    require(size >= 2, "the hidden size is 2 or more, not %d", size);
    hidden = size;
    return this;
  }

  /** Default: 0.005. */
  public Trainer learningRate(double rate) {
    require(rate > 0 && Double.isFinite(rate), "the learning rate is above 0, not %s", rate);
    learningRate = rate;
    return this;
  }

  /** The share of each layer's outputs that a training step zeroes. Default: 0.5. */
  public Trainer dropout(double rate) {
    require(rate >= 0 && rate < 1, "the dropout is 0 or more and below 1, not %s", rate);
    dropout = rate;
    return this;
  }

  /** The L2 penalty. Default: 0.0005. */
  public Trainer weightDecay(double rate) {
    require(rate >= 0 && Double.isFinite(rate), "the weight decay is 0 or more, not %s", rate);
    weightDecay = rate;
    return this;
  }

  /** The total, including the epochs that a checkpoint holds. Default: 10. */
  public Trainer epochs(int count) {
    require(count >= 1, "the number of epochs is 1 or more, not %d", count);
    epochs = count;
    return this;
  }

  /** Seeds the first weights and the dropout; the loader has its own. Default: 0. */
  public Trainer seed(long seed) {
    this.seed = seed;
    return this;
  }

  /** PyTorch's threads for each rank. Default: its share of the cores, or its task's. */
  public Trainer threads(int count) {
    require(count >= 1 && count <= 1024, "the model's threads are 1 to 1024, not %d", count);
    threads = count;
    return this;
  }

  /** Adds up the training batches' checksums in each epoch's {@link Totals}. */
  public Trainer checksum() {
    checksum = true;
    return this;
  }

  /** Saves the run here after each epoch and within it, and resumes from the file if it exists. */
  public Trainer checkpoint(Path file) {
    checkpoint = file;
    return this;
  }

  /**
   * The run of the dataset that this checkpoint began on, if the file exists. Open that run to
   * resume, since the dataset may have been written again.
   */
  public static Optional<String> datasetRunOf(Path checkpoint) {
    return Optional.of(checkpoint)
        .filter(Files::exists)
        .map(file -> CheckpointFile.read(file, EpochResult.class).datasetRun());
  }

  /** What a checkpoint recorded of its run: its {@code task}, each {@link #setting}, and more. */
  public static Map<String, String> settingsOf(Path checkpoint) {
    return CheckpointFile.read(checkpoint, EpochResult.class).header().settings();
  }

  /** The steps between two checkpoints. Default: 100. */
  public Trainer checkpointEvery(int steps) {
    require(steps >= 1, "the steps between checkpoints are 1 or more, not %d", steps);
    checkpointSteps = steps;
    return this;
  }

  /** Stores a setting of yours in the checkpoint, which then refuses a run with another value. */
  public Trainer setting(String name, String value) {
    callersSettings.put(name, value);
    return this;
  }

  public Trainer listener(TrainingListener listener) {
    this.listener = listener;
    return this;
  }

  /** Trains in this process. {@link SparkTrainer#fit} does so on executors. */
  public Training fit() {
    return fit(List.of(options));
  }

  /**
   * Trains with a rank in this process for each of these loaders, such as one for each GPU. They
   * are the trainer's options, but for where they make their batches.
   */
  public Training fit(List<LoaderBuilder> loaders) {
    int ranks = loaders.size();
    require(ranks > 0, "give the options of at least one rank");
    List<LoaderBuilder> own =
        IntStream.range(0, ranks).mapToObj(r -> optionsOf(loaders.get(r), r, ranks)).toList();
    DjlJars.requirePresent();
    return run(
        own.get(0), ranks, coresForEach(ranks), workers -> new ThreadRankGroup<>(own, workers));
  }

  static int coresForEach(int ranks) {
    return Math.max(1, Runtime.getRuntime().availableProcessors() / Math.max(1, ranks));
  }

  LoaderBuilder options() {
    return options;
  }

  LoaderBuilder optionsOf(LoaderBuilder loader, int rank, int ranks) {
    // Gradients are weighted by their seeds, so an empty batch is harmless and padding is not.
    Remainder remainder = loader.remainder().orElse(Remainder.EMPTY);
    return loader
        .copyFor(loader.dataset())
        .task(task.name())
        .train()
        .rank(rank, ranks)
        .remainder(remainder)
        .validate();
  }

  Training run(
      LoaderBuilder first,
      int ranks,
      int cores,
      Function<RankGroup.WorkerFactory<RankWorker>, RankGroup<RankWorker>> start) {
    long batches = first.batchesPerEpoch();
    require(
        batches > 0,
        "an epoch has no batch; raise the batch limit, or lower the batch size if seeds are dropped");
    ModelShape shape = ModelShape.of(first, hidden, task);
    TrainingLoop.Plan plan =
        new TrainingLoop.Plan(
            task,
            shape,
            new ResumableAdam(learningRate, weightDecay),
            epochs,
            batches,
            Hash.at(seed, WEIGHT_STREAM),
            settings(shape, ranks, batches),
            checkpoint,
            checkpointSteps);
    // Before any rank starts, since it may refuse the checkpoint.
    TrainingLoop loop = new TrainingLoop(plan, listener);
    KeyedDropout masks = new KeyedDropout(dropout, Hash.at(seed, DROPOUT_STREAM));
    RankWorker.Settings shared =
        new RankWorker.Settings(shape, masks, checksum, ranks, threads == null ? cores : threads);
    try (RankGroup<RankWorker> group = start.apply(rank -> new RankWorker(shared, rank))) {
      return loop.runOn(group);
    }
  }

  /** What a resumed run must repeat. The first that differs is reported, so causes come first. */
  private Map<String, String> settings(ModelShape shape, int ranks, long batches) {
    GraphDataset data = options.dataset();
    Map<String, String> all = new LinkedHashMap<>();
    all.put(Checkpoint.DATASET, Checkpoint.VERSION + data.runId());
    all.put("task", task.name());
    all.putAll(callersSettings);
    all.put("input", shape.inputs().toString());
    all.put("number of layers", Integer.toString(shape.layers()));
    all.put("hidden size", Integer.toString(hidden));
    all.put("learning rate", Double.toString(learningRate));
    all.put("dropout", Double.toString(dropout));
    all.put("weight decay", Double.toString(weightDecay));
    all.put("seed", Long.toString(seed));
    all.put("checksum", checksum ? "on" : "off");
    all.put("number of ranks", Integer.toString(ranks));
    all.put("number of batches", Long.toString(batches));
    return all;
  }
}
