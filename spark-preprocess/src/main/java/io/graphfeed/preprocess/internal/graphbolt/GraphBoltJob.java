package io.graphfeed.preprocess.internal.graphbolt;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.ArrayTarget;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.EdgeSpec;
import io.graphfeed.preprocess.internal.Job;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.edges.CscStage;
import io.graphfeed.preprocess.internal.edges.EdgeScan;
import io.graphfeed.preprocess.internal.npy.NpyInput;
import io.graphfeed.preprocess.internal.text.TextOptions;
import io.graphfeed.preprocess.internal.text.TextSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/** Sorts a raw GraphBolt dataset's edges, and copies its features and tasks. */
public final class GraphBoltJob implements Job {
  private final Configuration conf;
  private final RawMetadata raw;
  private final EdgeSpec spec;

  private GraphBoltJob(Configuration conf, RawMetadata raw, EdgeSpec spec) {
    this.conf = conf;
    this.raw = raw;
    this.spec = spec;
  }

  public static GraphBoltJob read(SparkSession spark, String location, EdgeSpec spec) {
    require(
        spec.missingNodes() != MissingNodes.ADD,
        "a GraphBolt metadata.yaml fixes the number of nodes, so none can be added");
    Configuration conf = spark.sparkContext().hadoopConfiguration();
    return new GraphBoltJob(conf, new RawMetadata(conf, location), spec);
  }

  @Override
  public long write(Run run) {
    Broadcast<SerializableConfiguration> shared =
        run.context().broadcast(new SerializableConfiguration(conf));
    DType ids = DType.indexFor(raw.nodeCount);
    run.stage("Reading edges");
    List<DenseEdges.Part> parts = readEdges(run, shared);
    long dropped = DenseEdges.checkDropped(parts, raw.edgeFile.name(), raw.nodeCount, spec);
    run.writer().nodeType(raw.nodeType, raw.nodeCount, List.of());

    run.stage("Copying node data");
    List<ArrayCopy> copies = new ArrayList<>();
    raw.features.forEach((name, array) -> copies.addAll(feature(run, name, array)));
    raw.tasks.forEach(task -> copies.addAll(task(run, task, ids)));
    run.writer()
        .wrote(
            run.taskPer(copies).flatMap(c -> c.run(shared.value().value()).iterator()).collect());

    CscStage.run(
        run,
        raw.edgeType,
        parts.stream().flatMap(part -> part.files().stream()).toList(),
        raw.nodeCount,
        ids,
        spec);
    return dropped;
  }

  private List<DenseEdges.Part> readEdges(Run run, Broadcast<SerializableConfiguration> shared) {
    Workspace workspace = run.workspace();
    long nodes = raw.nodeCount;
    NpyInput array = raw.edgeArray;
    if (array == null) {
      EdgeSpec options = spec;
      return new TextSource(conf, raw.edgeFile.name(), List.of(raw.edgeFile), TextOptions.DEFAULTS)
          .select(EdgeScan.selection(spec))
          .scan(run, rows -> new DenseEdges(workspace, nodes).readText(rows, options));
    }
    long edges = array.header().shape()[1];
    int step = workspace.rowsOf(2L * Long.BYTES);
    return run.taskPer(LongStream.iterate(0, i -> i < edges, i -> i + step).boxed().toList())
        .map(
            first ->
                new DenseEdges(workspace, nodes)
                    .readArray(
                        shared.value().value(), array, first, (int) Math.min(step, edges - first)))
        .collect();
  }

  private List<ArrayCopy> feature(Run run, String name, NpyInput array) {
    long[] shape = array.header().shape();
    ArrayTarget target =
        run.writer()
            .feature(
                "node", raw.nodeType,
                name, null,
                array.header().dtype(),
                shape.length == 1 ? new long[] {shape[0], 1} : shape);
    return ArrayCopy.tasks(run.workspace(), array, target, 0);
  }

  private List<ArrayCopy> task(Run run, RawMetadata.Task task, DType ids) {
    List<ArrayCopy> copies = new ArrayList<>();
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (RawMetadata.SeedSet set : task.sets()) {
      ArrayTarget seeds = run.writer().taskArray(set.split(), "seeds", ids, set.seeds().rows());
      copies.addAll(ArrayCopy.tasks(run.workspace(), set.seeds(), seeds, raw.nodeCount));
      Manifest.Array labelEntry = null;
      NpyInput labels = set.labels();
      if (labels != null) {
        DType dtype = labels.holdsIntegers() ? DType.INT64 : labels.header().dtype();
        ArrayTarget target =
            run.writer().taskArray(set.split(), "labels", dtype, labels.header().shape());
        copies.addAll(ArrayCopy.tasks(run.workspace(), labels, target, 0));
        labelEntry = target.entry();
      }
      sets.add(new Manifest.SeedSet(set.split(), raw.nodeType, seeds.entry(), labelEntry, null));
    }
    run.writer().task(new Manifest.Task(task.name(), null, task.classCount(), List.of(), sets));
    return copies;
  }

  @Override
  public Optional<String> name() {
    return Optional.ofNullable(raw.name);
  }

  @Override
  public Map<String, Object> description() {
    return Map.of("edges", spec);
  }
}
