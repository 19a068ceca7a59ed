package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.graph.TypeChoice;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.ids.SeedKeys;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The first columns of {@link Predictions}, which say whose results a row has. */
interface SeedNaming extends Serializable {
  StructType schema();

  /** The values for each of the batch's seeds. */
  List<List<Object>> of(Minibatch batch, OriginalIds ids);

  /** A node's type, and its id as text. */
  record ByTypeAndId(TreeMap<Long, String> typeByFirstNode) implements SeedNaming {
    static ByTypeAndId of(GraphDataset dataset) {
      TreeMap<Long, String> types = new TreeMap<>();
      // A type with no nodes gives way to the next, which has the same offset.
      dataset.nodeTypes().keySet().forEach(type -> types.put(dataset.nodeOffset(type), type));
      return new ByTypeAndId(types);
    }

    @Override
    public StructType schema() {
      return StructType.fromDDL("type string not null, id string not null");
    }

    @Override
    public List<List<Object>> of(Minibatch batch, OriginalIds ids) {
      require(
          batch.seeds().shape().length == 1,
          "infer takes seeds that are nodes, and these are edges");
      long[] nodes = batch.seeds().toLongArray();
      List<String> names = ids.get(nodes, 0);
      return IntStream.range(0, nodes.length)
          .mapToObj(
              i ->
                  List.<Object>of(
                      requireNonNull(typeByFirstNode.floorEntry(nodes[i])).getValue(),
                      names.get(i)))
          .toList();
    }
  }

  /** The original key of a node or of an edge's two ends, and the seed's time. */
  record ByKey(SeedKeys keys, List<Long> offsets, boolean timed) implements SeedNaming {
    /** It reads the id map, so a task calls it. */
    static ByKey of(LoaderBuilder options) {
      GraphDataset dataset = options.dataset();
      try (Scope scope = new Scope();
          SharedResources.Lease shared = dataset.resources().lease()) {
        BatchPlan plan = options.plan(scope);
        List<String> types = plan.seeds.runs.stream().map(SeedPlan.Run::name).toList();
        require(types.size() == 1, "a table takes seeds of one type, and these are of %s", types);
        List<String> ends = TypeChoice.ends(dataset, plan.seeds.width == 2, types.get(0));
        boolean timed = plan.time.temporal();
        return new ByKey(
            new SeedKeys(dataset, OriginalIds.of(dataset, shared), ends, timed),
            ends.stream().map(dataset::nodeOffset).toList(),
            timed);
      }
    }

    /** Timestamps are still integers, since a row's own class for them depends on the session. */
    @Override
    public StructType schema() {
      StructType schema = new StructType();
      for (SeedKeys.KeyColumn column : keys.columns()) {
        boolean text = column.kind() == SeedKeys.Kind.TEXT;
        schema = schema.add(column.name(), text ? DataTypes.StringType : DataTypes.LongType, false);
      }
      return schema;
    }

    Dataset<Row> withTimestamps(Dataset<Row> rows) {
      return keys.columns().stream()
          .filter(column -> column.kind() == SeedKeys.Kind.TIMESTAMP)
          .findAny()
          .map(
              time ->
                  rows.withColumn(time.name(), functions.timestamp_micros(rows.col(time.name()))))
          .orElse(rows);
    }

    @Override
    public List<List<Object>> of(Minibatch batch, OriginalIds ids) {
      long[] nodes = batch.seeds().toLongArray();
      long[][] rows = new long[offsets.size()][batch.seedCount()];
      for (int next = 0; next < rows.length; next++) {
        int end = next;
        Arrays.setAll(rows[end], seed -> nodes[seed * rows.length + end] - offsets.get(end));
      }
      return keys.of(ids, rows, timed ? batch.seedTimes().toLongArray() : new long[0]);
    }
  }
}
