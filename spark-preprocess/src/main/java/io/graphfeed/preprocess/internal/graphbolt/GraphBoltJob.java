package io.graphfeed.preprocess.internal.graphbolt;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.csv.CsvSource;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.npy.NpyInput;
import io.graphfeed.preprocess.internal.read.npy.NpySource;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** A raw GraphBolt dataset: its edges as a table, and its features and tasks as arrays to copy. */
public final class GraphBoltJob {
  private final Configuration conf;
  private final RawMetadata raw;
  private final EdgeTableSpec edges;

  /** {@code table} applies the user's options to the edges' type and rows. */
  public GraphBoltJob(
      SparkSession spark, String location, BiFunction<String, TableSource, EdgeTableSpec> table) {
    conf = spark.sessionState().newHadoopConf();
    raw = new RawMetadata(conf, location);
    List<InputFiles.File> file = List.of(raw.edgeFile);
    edges =
        table.apply(
            raw.edgeType,
            raw.edgeArray == null
                ? new CsvSource(conf, raw.edgeFile.name(), file, TextOptions.DEFAULTS)
                : new NpySource(conf, raw.edgeFile.name(), file));
    require(
        edges.spec().missingNodes() != MissingNodes.ADD,
        "a GraphBolt metadata.yaml fixes the number of nodes, so none can be added");
  }

  public @Nullable String name() {
    return raw.name;
  }

  public GraphSpec graph() {
    RowRules rules = new RowRules(0, null, Map.of(raw.nodeType, raw.nodeCount), null);
    return new GraphSpec(List.of(), List.of(edges), List.of(), rules, null);
  }

  public void copyArrays(JobContext run, DType ids) {
    run.stage("Copying node data");
    Broadcast<SerializableConfiguration> shared =
        run.context().broadcast(new SerializableConfiguration(conf));
    List<NpyCopyTask> copies = new ArrayList<>();
    raw.features.forEach((name, array) -> copies.addAll(feature(run, name, array)));
    raw.tasks.forEach(task -> copies.addAll(task(run, task, ids)));
    run.writer()
        .wrote(
            JavaSerialized.collect(
                run.taskPer(copies).flatMap(c -> c.run(shared.value().value()).iterator())));
  }

  private List<NpyCopyTask> feature(JobContext run, String name, NpyInput array) {
    long[] shape = array.header().shape();
    ArrayTarget target =
        run.writer()
            .feature(
                "node",
                raw.nodeType,
                name,
                null,
                array.header().dtype(),
                shape.length == 1 ? new long[] {shape[0], 1} : shape);
    return NpyCopyTask.tasks(run.workspace(), array, target, 0);
  }

  private List<NpyCopyTask> task(JobContext run, RawMetadata.Task task, DType ids) {
    List<NpyCopyTask> copies = new ArrayList<>();
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (RawMetadata.SeedSet set : task.sets()) {
      ArrayTarget seeds = run.writer().taskArray(set.split(), "seeds", ids, set.seeds().rows());
      copies.addAll(NpyCopyTask.tasks(run.workspace(), set.seeds(), seeds, raw.nodeCount));
      Manifest.Array labelEntry = null;
      NpyInput labels = set.labels();
      if (labels != null) {
        DType dtype = labels.holdsIntegers() ? DType.INT64 : labels.header().dtype();
        ArrayTarget target =
            run.writer().taskArray(set.split(), "labels", dtype, labels.header().shape());
        copies.addAll(NpyCopyTask.tasks(run.workspace(), labels, target, 0));
        labelEntry = target.entry();
      }
      sets.add(new Manifest.SeedSet(set.split(), raw.nodeType, seeds.entry(), labelEntry, null));
    }
    run.writer().task(new Manifest.Task(task.name(), null, task.classCount(), List.of(), sets));
    return copies;
  }
}
