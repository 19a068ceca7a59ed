package io.graphfeed.djl;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.djl.internal.engine.TorchOps;
import io.graphfeed.djl.internal.model.ResultColumns;
import io.graphfeed.djl.internal.ranks.SparkRankGroup;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.spark.NodeModel;
import io.graphfeed.loader.spark.SparkLoader;
import io.graphfeed.loader.spark.internal.DatasetRef;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Training and prediction on Spark's executors, which need {@link Djl#jars}. */
public final class SparkTrainer {
  private SparkTrainer() {}

  /**
   * Trains on {@code ranks} tasks at once. The driver adds their gradients, and keeps the weights
   * and the checkpoint. If a rank fails, Spark starts all again and the run goes on at that step.
   */
  public static Training fit(SparkSession spark, Trainer trainer, int ranks) {
    InvalidOptionException.require(ranks > 0, "the number of ranks is 1 or more, not %d", ranks);
    LoaderBuilder options = trainer.optionsOf(trainer.options(), 0, ranks);
    return trainer.run(
        options,
        ranks,
        threadsOfTask(spark, ranks),
        workers -> new SparkRankGroup<>(spark, options, ranks, workers));
  }

  /**
   * A row for each seed of the options: its {@code type}, its original {@code id}, and the {@code
   * embedding} and {@code outputs} of its {@link Predictor.Prediction}. See {@link
   * SparkLoader#infer}.
   */
  public static Dataset<Row> predict(
      SparkSession spark, GraphSage model, LoaderBuilder options, int shares) {
    model.requireFits(options);
    return SparkLoader.infer(
        spark,
        options,
        shares,
        StructType.fromDDL("embedding array<float>, outputs array<float>"),
        new SageNodeModel(
            model,
            DatasetRef.of(spark, options.dataset()),
            threadsOfTask(spark, shares),
            seed -> RowFactory.create(seed.embedding(), seed.outputs())));
  }

  /**
   * A row for each seed, under its key and time as in {@link SparkLoader#inferByKey}. Its {@code
   * prediction} is the likeliest class, or the value or values of a regression. Classes and several
   * labels have {@code probabilities}.
   *
   * @param classNames the task's. With none, a class is its number
   * @param embeddings whether to add a column with the last layer's values
   */
  public static Dataset<Row> predictByKey(
      SparkSession spark,
      GraphSage model,
      LoaderBuilder options,
      int shares,
      List<String> classNames,
      boolean embeddings) {
    model.requireFits(options);
    ResultColumns columns = new ResultColumns(model.shape().output(), classNames, embeddings);
    return SparkLoader.inferByKey(
        spark,
        options,
        shares,
        StructType.fromDDL(columns.ddl()),
        new SageNodeModel(
            model,
            DatasetRef.of(spark, options.dataset()),
            threadsOfTask(spark, shares),
            seed -> RowFactory.create(columns.of(seed.outputs(), seed.embedding()))));
  }

  private interface RowOfSeed extends Function<Predictor.Prediction, Row>, Serializable {}

  private static int threadsOfTask(SparkSession spark, int tasks) {
    return spark.sparkContext().isLocal()
        ? Trainer.coresForEach(tasks)
        : spark.sparkContext().getConf().getInt("spark.task.cpus", 1);
  }

  private static final class SageNodeModel implements NodeModel {
    private static final long serialVersionUID = 1;

    private final GraphSage model;
    private final DatasetRef dataset;
    private final int threads;
    private final RowOfSeed row;
    private transient @Nullable Scope scope;
    private transient @Nullable Predictor predictor;

    SageNodeModel(GraphSage model, DatasetRef dataset, int threads, RowOfSeed row) {
      this.row = row;
      this.model = model;
      this.dataset = dataset;
      this.threads = threads;
    }

    @Override
    public void open(Loader loader) {
      Scope owner = new Scope();
      predictor = owner.orClose(() -> owner.own(model.on(owner.own(dataset.lease()).dataset())));
      scope = owner;
      TorchOps.useThreads(threads);
    }

    @Override
    public List<Row> predict(Minibatch batch) {
      return Objects.requireNonNull(predictor).predict(batch).stream().map(row).toList();
    }

    @Override
    public void close() {
      Objects.requireNonNull(scope).close();
    }
  }
}
