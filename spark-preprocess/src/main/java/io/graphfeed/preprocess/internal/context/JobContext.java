package io.graphfeed.preprocess.internal.context;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.rejects.Rejects;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What the driver needs while a job writes one run of a dataset: the session, the writer and the
 * progress listener.
 *
 * @param callersDescription the Spark job description that {@link #close} puts back
 */
public record JobContext(
    SparkSession spark,
    DatasetWriter writer,
    boolean forDgl,
    boolean rejectsBadRows,
    Consumer<String> progress,
    Workspace workspace,
    Rejects rejects,
    @Nullable String callersDescription)
    implements AutoCloseable {
  private static final String TASK_ROWS = "spark.graphfeed.taskRows";
  private static final String DESCRIPTION = "spark.job.description";

  public JobContext(
      SparkSession spark,
      DatasetWriter writer,
      boolean forDgl,
      boolean rejectsBadRows,
      Consumer<String> progress) {
    this(
        spark,
        writer,
        forDgl,
        rejectsBadRows,
        progress,
        Workspace.of(writer, taskRows(spark)),
        new Rejects(),
        spark.sparkContext().getLocalProperty(DESCRIPTION));
  }

  private static int taskRows(SparkSession spark) {
    String rows = spark.conf().get(TASK_ROWS, "4000000");
    require(rows.matches("[1-9]\\d{1,7}"), "%s is 10 to 99999999, not '%s'", TASK_ROWS, rows);
    return Integer.parseInt(rows);
  }

  public JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  /** Names the Spark jobs that follow, and tells the listener. */
  public void stage(String name) {
    context().setJobDescription("graphfeed: " + name);
    progress.accept(name);
  }

  public void note(String message) {
    progress.accept("  " + Secrets.hide(message));
  }

  /** An RDD with one task for each item. */
  public <T> JavaRDD<T> taskPer(List<T> items) {
    return JavaSerialized.parallelize(context(), items, Math.max(1, items.size()));
  }

  /** An RDD of small items, with a few tasks for each core. */
  public <T> JavaRDD<T> sharedTasks(List<T> items) {
    int tasks = Math.min(items.size(), 4 * context().defaultParallelism());
    return JavaSerialized.parallelize(context(), items, Math.max(1, tasks));
  }

  @Override
  public void close() {
    context().setLocalProperty(DESCRIPTION, callersDescription);
  }
}
