package io.graphfeed.preprocess.internal.job;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.FileAssembly;
import io.graphfeed.dataset.internal.remote.HadoopStorage;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.BadRows;
import io.graphfeed.preprocess.Strategy;
import io.graphfeed.preprocess.internal.base.AdditionCheck;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.graphbolt.GraphBoltJob;
import io.graphfeed.preprocess.internal.rejects.file.RejectFile;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.JobRecord;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link TableJob} in a new run of a dataset, and commits that. Its fields are the options
 * for this.
 */
public final class JobRunner {
  /** {@code droppedEdges} are the edge rows that were left out on request. */
  public record Committed(DatasetFolder folder, Manifest manifest, long droppedEdges) {}

  private final SparkSession spark;
  public @Nullable GraphBoltJob graphBolt;
  public @Nullable String name;
  public BadRows badRows = BadRows.FAIL;
  public @Nullable Strategy strategy;
  public @Nullable Integer keepRuns;
  public boolean overwrite;
  public boolean forDgl = true;
  public Consumer<String> progress = message -> {};

  public JobRunner(SparkSession spark) {
    this.spark = spark;
  }

  /** Writes a whole dataset, which keeps the numbering of {@code base}. */
  public Committed write(DatasetFolder out, GraphSpec graph, BaseDataset base) {
    require(graph.hasEdges(), "the job has no edge table and no references");
    graph.checkSpelling();
    TableJob job = new TableJob(graph.withImpliedNodes(), base);
    String chosen = name == null && graphBolt != null ? graphBolt.name() : name;
    try (DatasetWriter writer = DatasetWriter.begin(out, overwrite)) {
      if (forDgl) {
        writer.checkRoomForDgl();
      }
      return run(job, out, writer, chosen == null ? out.name() : chosen, JobRecord.of(graph));
    }
  }

  /**
   * Adds features and tasks. {@code graph} takes its default seed and time unit from the dataset.
   */
  public Committed add(DatasetFolder out, Function<BaseDataset, GraphSpec> graph) {
    try (DatasetWriter writer = DatasetWriter.extend(out)) {
      if (overwrite) {
        writer.replacing();
      }
      BaseDataset base = BaseDataset.extended(out, writer.base(), overwrite);
      GraphSpec additions =
          AdditionCheck.of(graph.apply(base), base, writer.finishedStoppedCommit());
      JobRecord record = base.job().plus(JobRecord.of(additions), base::lacksTask);
      TableJob job = new TableJob(additions, base);
      return run(job, out, writer, name == null ? writer.base().name() : name, record);
    }
  }

  private Committed run(
      TableJob job, DatasetFolder out, DatasetWriter writer, String datasetName, JobRecord record) {
    if (keepRuns != null) {
      writer.keepRuns(keepRuns);
    }
    try (JobContext run =
        new JobContext(spark, writer, forDgl, badRows == BadRows.REJECT, progress)) {
      boolean rapids = spark.conf().get("spark.plugins", "").contains("com.nvidia.spark.SQLPlugin");
      GraphBoltJob raw = graphBolt;
      job.write(
          run,
          strategy == null ? rapids : strategy == Strategy.SQL,
          raw == null ? ids -> {} : ids -> raw.copyArrays(run, ids));
      RejectFile.write(run);
      run.stage("Committing");
      if (writer.storage() instanceof HadoopStorage storage) {
        FileAssembly.run(
            storage,
            writer.finishFiles(),
            tasks -> JavaSerialized.collect(run.taskPer(tasks).map(FileAssembly.Task::run)));
      }
      long rejected = job.ledger.newlyDropped() + run.rejectedRows();
      return new Committed(
          out,
          writer.commit(datasetName, rejected, job.ledger.recordedIn(record)),
          job.droppedEdges());
    } catch (Exception failure) {
      // Spark wraps a task's exception in its own, which is checked but undeclared.
      GraphFeedException known = GraphFeedException.findIn(failure);
      if (known != null) {
        throw known;
      }
      throw failure;
    }
  }
}
