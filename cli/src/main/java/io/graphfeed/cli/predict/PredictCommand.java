package io.graphfeed.cli.predict;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.cli.flags.DatasetFlags;
import io.graphfeed.cli.flags.FlagRules;
import io.graphfeed.cli.flags.LoadOptions;
import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.flags.SeedFileOptions;
import io.graphfeed.cli.flags.SparkFlags;
import io.graphfeed.cli.flags.TextFileOptions;
import io.graphfeed.cli.output.Output;
import io.graphfeed.cli.spark.LauncherJars;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.djl.GraphSage;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.ids.SparkJars;
import io.graphfeed.loader.internal.options.CacheOptions;
import io.graphfeed.loader.internal.options.EdgeChoiceOptions;
import io.graphfeed.loader.internal.options.FeatureOptions;
import io.graphfeed.loader.internal.options.PlacementOptions;
import io.graphfeed.loader.internal.options.SamplingOptions;
import io.graphfeed.loader.internal.options.SeedSourceOptions;
import io.graphfeed.loader.internal.options.TimeOptions;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "predict",
    description = {
      "Writes a trained model's predictions under the seeds' original ids and times.",
      "By default it predicts for every node of the task's type, at the dataset's latest time if"
          + " the model was trained by time. It samples as the training did, unless flags differ."
    })
public final class PredictCommand implements Runnable {
  private static final List<io.graphfeed.loader.internal.options.model.Option<?>> OPTIONS =
      io.graphfeed.loader.internal.options.model.Option.concat(
          List.of(SeedSourceOptions.SPLIT, SeedSourceOptions.ALL_OF),
          SeedFileOptions.ALL,
          TextFileOptions.ALL,
          SamplingOptions.ALL,
          EdgeChoiceOptions.ALL,
          TimeOptions.ALL,
          FeatureOptions.ALL,
          PlacementOptions.ALL,
          CacheOptions.ALL);

  record Written(String output, long rows, List<String> columns) implements Output.Report {
    @Override
    public String text() {
      return Output.format("Wrote %,d rows (%s) to %s", rows, String.join(", ", columns), output);
    }
  }

  @Spec private CommandSpec command;
  @Mixin private DatasetFlags dataset;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      required = true,
      description = "Use the model that train saved in this file.")
  @SuppressWarnings("NullAway.Init")
  private Path checkpoint;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write Parquet files into this new folder, which may be a URI. Default: none.")
  private @Nullable String out;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Write this table of Spark's catalog instead. Default: none.")
  private @Nullable String table;

  @Option(names = "--overwrite", description = "Replace earlier predictions there.")
  private boolean overwrite;

  @Option(names = "--embeddings", description = "Add the last layer's values as a column.")
  private boolean embeddings;

  @Option(
      names = "--other-run",
      description =
          "Accept another run of the dataset than the model's. It must encode features and"
              + " classes alike, as preprocess --reuse does.")
  private boolean otherRun;

  @Option(
      names = "--executors",
      paramLabel = "N",
      description = "Divide the seeds among N Spark tasks. Default: predict in this process.")
  private @Nullable Integer executors;

  @Mixin private final CommandSpec loaderFlags = OptionFlags.of(OPTIONS);
  @Mixin private SparkFlags spark;
  @Mixin private Output output;

  @Override
  public void run() {
    OptionValues given = OptionFlags.typed(loaderFlags, OPTIONS);
    FlagRules flags = FlagRules.of(command);
    require((out == null) != (table == null), "predict needs either --out or --table");
    flags.conflicts("--split", "--all-of", "--seeds");
    // Spark does the writing, so its settings always count.
    spark.checkNeededBy(executors, true);
    spark.check();
    SparkJars.require("predict");
    LauncherJars.add("djl", "ai.djl.engine.Engine");
    GraphSage model = GraphSage.load(checkpoint);
    TrainedSettings trained = new TrainedSettings(checkpoint);
    try (GraphDataset data = dataset.open(spark.conf, output.log())) {
      require(
          otherRun || data.runId().equals(trained.run),
          "the model was trained on run %s of the dataset, and this is run %s; choose that one with"
              + " --run, or give --other-run if this one encodes features and classes alike, as"
              + " preprocess --reuse does",
          trained.run,
          data.runId());
      Optional<Task> task = trained.taskIn(data);
      if (!flags.has("--split") && !flags.has("--all-of") && !flags.has("--seeds")) {
        List<String> types = task.map(Task::types).orElse(List.of());
        require(types.size() == 1, "name the seeds' node type with --all-of");
        given.set(SeedSourceOptions.ALL_OF, types.get(0));
      }
      trained.fillIn(given, model.isTemporal());
      LoaderBuilder options = LoadOptions.of(given, output.log()).builder(data, spark.conf);
      output.print(
          new PredictOnSpark(model, options.shuffle(false), task, embeddings)
              .write(spark, Objects.requireNonNullElse(executors, 1), out, table, overwrite));
    }
  }
}
