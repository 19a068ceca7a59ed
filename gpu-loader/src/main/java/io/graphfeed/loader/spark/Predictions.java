package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Tensor;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.spark.internal.TaskLoaders;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Yields one task's rows of {@link SparkLoader#infer}, a batch at a time. */
final class Predictions implements Iterator<Row> {
  private static final List<String> KEYS = List.of("type", "id");

  private final NodeModel model;
  private final int width;
  private final OriginalIds ids;
  private final TreeMap<Long, String> typeByFirstNode = new TreeMap<>();
  private final Iterator<Minibatch> batches;
  private final ArrayDeque<Row> ready = new ArrayDeque<>();
  private final Scope scope = new Scope();
  private boolean ended;

  static StructType schema(StructType results) {
    StructType schema = new StructType();
    for (String key : KEYS) {
      schema = schema.add(key, DataTypes.StringType, false);
    }
    for (StructField field : results.fields()) {
      require(
          KEYS.stream().noneMatch(field.name()::equalsIgnoreCase),
          "the columns %s name the node, so a result cannot be called '%s'",
          KEYS,
          field.name());
      schema = schema.add(field);
    }
    return schema;
  }

  Predictions(LoaderBuilder options, NodeModel model, int width) throws Exception {
    this.model = model;
    this.width = width;
    GraphDataset dataset = options.dataset();
    // A type with no nodes gives way to the next, which has the same offset.
    dataset
        .nodeTypes()
        .keySet()
        .forEach(type -> typeByFirstNode.put(dataset.nodeOffset(type), type));
    Loader loader = scope.own(TaskLoaders.build(options));
    TaskLoaders.atTaskEnd(scope::close);
    ids = OriginalIds.of(dataset, scope.own(dataset.resources().lease()));
    model.open(loader);
    scope.onClose(model::close);
    batches = loader.epoch(0).iterator();
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && !ended) {
      if (batches.hasNext()) {
        add(batches.next());
      } else {
        // After coalesce, the task goes on to other shares.
        ended = true;
        scope.close();
      }
    }
    return !ready.isEmpty();
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private void add(Minibatch batch) {
    Tensor seeds = batch.seeds();
    require(seeds.shape().length == 1, "infer takes seeds that are nodes, and these are edges");
    long[] nodes = seeds.toLongArray();
    List<String> names = ids.get(nodes, 0);
    List<Row> results = predict(batch);
    if (results.size() != nodes.length) {
      throw new GraphFeedException(
          "the model gave %d rows for %d seeds".formatted(results.size(), nodes.length));
    }
    int seed = 0;
    for (Row result : results) {
      String type = requireNonNull(typeByFirstNode.floorEntry(nodes[seed])).getValue();
      ready.add(keyed(type, names.get(seed++), result));
    }
  }

  private List<Row> predict(Minibatch batch) {
    try {
      return model.predict(batch);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new GraphFeedException("the model failed: " + e, e);
    }
  }

  private Row keyed(String type, String id, Row result) {
    if (result.length() != width) {
      throw new GraphFeedException(
          "the model gave a row of %d values, and its schema has %d"
              .formatted(result.length(), width));
    }
    Object[] values = new Object[KEYS.size() + width];
    values[0] = type;
    values[1] = id;
    for (int i = 0; i < width; i++) {
      values[KEYS.size() + i] = result.get(i);
    }
    return RowFactory.create(values);
  }
}
