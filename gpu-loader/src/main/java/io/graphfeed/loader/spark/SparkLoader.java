package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.spark.internal.TaskLoaders;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Runs loaders on Spark's executors.
 *
 * <p>Of {@code n} tasks, task {@code i} gets the batches whose number leaves {@code i} when divided
 * by {@code n}, made on the GPU that Spark assigned to it or else with {@code spark.task.cpus}
 * threads. A retried task gets the same batches again. Each executor keeps the dataset open, with
 * its GPU and pinned copies and its caches, for calls that follow soon.
 */
public final class SparkLoader {
  private SparkLoader() {}

  /**
   * Runs {@code shares} independent tasks over one epoch, and returns their results in order. They
   * take equal steps only if the options state a {@link LoaderBuilder#remainder}.
   */
  public static <R> List<R> runEpoch(
      SparkSession spark, LoaderBuilder options, int epoch, int shares, EpochFunction<R> function) {
    require(epoch >= 0, "an epoch number is 0 or more, not %d", epoch);
    JavaRDD<Integer> tasks = tasks(spark, "shares", shares);
    LoaderJob job = new LoaderJob(spark, options);
    return TaskResult.valuesOf(
        tasks
            .map(
                share -> {
                  Loader loader = TaskLoaders.build(job.optionsOfTask().share(share, shares));
                  return new TaskResult<>(function.apply(loader.epoch(epoch)));
                })
            .collect());
  }

  /**
   * Runs {@code ranks} tasks at once, in barrier mode, and returns their results by rank. All take
   * the same number of steps in an epoch. If one fails, Spark starts all of them again.
   */
  public static <R> List<R> train(
      SparkSession spark, LoaderBuilder options, int ranks, RankFunction<R> function) {
    JavaRDD<Integer> tasks = tasks(spark, "ranks", ranks);
    LoaderJob job = new LoaderJob(spark, options);
    long batches = options.copyFor(options.dataset()).rank(0, ranks).batchesPerEpoch();
    require(
        batches % ranks == 0,
        "%d ranks cannot take equal steps over %d batches with the remainder 'uneven'; choose"
            + " empty, pad or drop",
        ranks,
        batches);
    BarrierSlots.await(spark.sparkContext(), ranks);
    return TaskResult.valuesOf(
        BarrierStage.run(
            tasks,
            rank -> {
              Loader loader = TaskLoaders.build(job.optionsOfTask().rank(rank, ranks));
              return new TaskResult<>(function.apply(new Rank(BarrierTaskContext.get(), loader)));
            }));
  }

  /**
   * A row per seed node: its {@code type}, its original {@code id}, and the model's {@code
   * results}. The DataFrame has {@code shares} partitions, and each action on it runs the model
   * over epoch 0. No seed is padded or dropped, whatever remainder the options state.
   */
  public static Dataset<Row> infer(
      SparkSession spark, LoaderBuilder options, int shares, StructType results, NodeModel model) {
    return infer(
        spark, options, shares, SeedNaming.ByTypeAndId.of(options.dataset()), results, model);
  }

  private static Dataset<Row> infer(
      SparkSession spark,
      LoaderBuilder options,
      int shares,
      SeedNaming naming,
      StructType results,
      NodeModel model) {
    JavaRDD<Integer> tasks = tasks(spark, "shares", shares);
    LoaderJob job =
        new LoaderJob(spark, options.copyFor(options.dataset()).remainder(Remainder.UNEVEN));
    int width = results.fields().length;
    return spark.createDataFrame(
        tasks.flatMap(
            share ->
                new Predictions(job.optionsOfTask().share(share, shares), naming, model, width)),
        Predictions.schema(naming, results));
  }

  /**
   * As {@link #infer}, for seed nodes or edges of one type. A row starts with the seed's key as its
   * table had it: a column for each of the key's, under its name, and of integers if it has only
   * those. An edge has both ends' keys, with the prefixes {@code src_} and {@code dst_}. In
   * temporal sampling, {@code time} follows, as a timestamp if the dataset knows its unit.
   */
  public static Dataset<Row> inferByKey(
      SparkSession spark, LoaderBuilder options, int shares, StructType results, NodeModel model) {
    LoaderJob job = new LoaderJob(spark, options);
    SeedNaming.ByKey naming =
        TaskResult.valuesOf(
                tasks(spark, "shares", 1)
                    .map(only -> new TaskResult<>(SeedNaming.ByKey.of(job.optionsOfTask())))
                    .collect())
            .get(0);
    return naming.withTimestamps(infer(spark, options, shares, naming, results, model));
  }

  private static JavaRDD<Integer> tasks(SparkSession spark, String what, int count) {
    require(count > 0, "the number of %s is 1 or more, not %d", what, count);
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(IntStream.range(0, count).boxed().toList(), count);
  }
}
