package io.graphfeed.cli.predict;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.cli.flags.SparkFlags;
import io.graphfeed.cli.load.ExecutorLoad;
import io.graphfeed.cli.spark.StagedOutput;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.djl.Djl;
import io.graphfeed.djl.GraphSage;
import io.graphfeed.djl.SparkTrainer;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Starts Spark, embedded unless the flags name a master, and writes the predictions there. */
record PredictOnSpark(
    GraphSage model, LoaderBuilder options, Optional<Task> task, boolean embeddings) {

  PredictCommand.Written write(
      SparkFlags flags, int shares, @Nullable String out, @Nullable String table, boolean replace) {
    // Wrong options and missing jars are reported before Spark starts.
    long seeds = countSeeds();
    model.requireFits(options.validate());
    List<String> jars = Djl.jars();
    try (SparkSession spark = ExecutorLoad.start("predict", flags, options, shares)) {
      if (table != null) {
        StagedOutput.requireLasting(spark, table);
      }
      StagedOutput output =
          table == null
              ? StagedOutput.folder(spark, Objects.requireNonNull(out), replace)
              : StagedOutput.table(spark, table, replace);
      if (!spark.sparkContext().isLocal() && !Boolean.getBoolean("SPARK_SUBMIT")) {
        jars.forEach(spark.sparkContext()::addJar);
      }
      List<String> classes = task.map(Task::classNames).orElse(List.of());
      Dataset<Row> rows =
          SparkTrainer.predictByKey(spark, model, options, shares, classes, embeddings);
      output.write(rows, seeds);
      return new PredictCommand.Written(output.toString(), seeds, List.of(rows.columns()));
    }
  }

  private long countSeeds() {
    try (Scope scope = new Scope()) {
      SeedPlan seeds = options.plan(scope).seeds;
      List<String> types = seeds.runs.stream().map(SeedPlan.Run::name).toList();
      List<String> learned = task.map(Task::types).orElse(types);
      require(
          learned.containsAll(types), "the model learned labels of %s, not of %s", learned, types);
      return seeds.itemCount;
    }
  }
}
