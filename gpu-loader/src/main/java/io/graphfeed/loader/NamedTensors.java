package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the tensors of a plan's batches, by the names in {@code docs/loading.md}. */
final class NamedTensors {
  private record Entry(
      TensorSpec spec, @Nullable StoredArray feature, Function<Minibatch, Tensor> tensor) {}

  private final Map<String, Entry> all = new LinkedHashMap<>();
  private final BatchPlan plan;
  private final DType ids;
  private final DType edgeIds;
  private final List<Long> ends;
  private final List<Entry> fetched;

  NamedTensors(BatchPlan plan) {
    this.plan = plan;
    ids = plan.dataset.indices().dtype();
    edgeIds = plan.types.edgeIdType();
    ends = plan.seeds.width == 1 ? List.of() : List.of(2L);
    addWholeBatch();
    if (plan.byType) {
      addTypes();
    }
    plan.namedGroups.forEach(this::addFeatures);
    fetched = all.values().stream().filter(this::isFetched).toList();
  }

  Map<String, Tensor> of(Minibatch batch) {
    Map<String, Tensor> tensors = new LinkedHashMap<>();
    for (Entry entry : fetched) {
      tensors.put(entry.spec.name(), entry.tensor.apply(batch));
    }
    return tensors;
  }

  List<TensorSpec> specs() {
    return fetched.stream().map(Entry::spec).toList();
  }

  /** The features that the tensors of these names have rows of. */
  Set<StoredArray> featuresBehind(Collection<String> names) {
    return all.values().stream()
        .filter(entry -> names.contains(entry.spec.name()))
        .map(Entry::feature)
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  private boolean isFetched(Entry entry) {
    return entry.feature == null
        || plan.groups.stream().anyMatch(group -> group.arrays().contains(entry.feature));
  }

  private void add(String name, DType dtype, Function<Minibatch, Tensor> tensor) {
    add(name, dtype, List.of(), tensor);
  }

  private void add(String name, DType dtype, List<Long> shape, Function<Minibatch, Tensor> tensor) {
    all.put(name, new Entry(new TensorSpec(name, dtype, shape, null, false), null, tensor));
  }

  private void addWholeBatch() {
    add("seeds", ids, ends, Minibatch::seeds);
    addLabels("labels", Minibatch::labels);
    add("nodes", ids, Minibatch::nodes);
    add("seed_positions", DType.INT32, ends, Minibatch::seedPositions);
    if (plan.time.temporal()) {
      add("seed_times", DType.INT64, Minibatch::seedTimes);
      add("node_times", DType.INT64, Minibatch::nodeTimes);
    }
    if (plan.hops.options.disjoint) {
      add("batch", DType.INT32, Minibatch::batch);
    }
    addNegatives("", Minibatch::negatives, Minibatch::negativePositions);
    for (int list = plan.firstList; list < plan.endList; list++) {
      addEdges(list);
    }
  }

  private void addLabels(String name, Function<Minibatch, Tensor> tensor) {
    plan.seeds.someLabels().ifPresent(array -> add(name, array.dtype(), rowShape(array), tensor));
  }

  private void addNegatives(
      String prefix, Function<Minibatch, Tensor> nodes, Function<Minibatch, Tensor> positions) {
    if (plan.seeds.negatives > 0) {
      List<Long> each = List.of((long) plan.seeds.negatives);
      add(prefix + "negatives", ids, each, nodes);
      add(prefix + "negative_positions", DType.INT32, each, positions);
    }
  }

  /** The names of a hop's tensors end in its number. */
  private String suffix(int list) {
    return plan.hasOneList() ? "" : "_" + list;
  }

  private void addEdges(int list) {
    add("indptr" + suffix(list), DType.INT32, viewing(views -> views.indptr(list)));
    add("indices" + suffix(list), DType.INT32, viewing(views -> views.indices(list)));
    if (plan.visitCounts) {
      add("visit_counts" + suffix(list), DType.INT32, ofEdges(BatchArray.VISIT_COUNTS, list));
    }
    if (plan.edgeIds) {
      add("edge_ids" + suffix(list), edgeIds, ofEdges(BatchArray.EDGE_IDS, list));
    }
    if (plan.edgeIds && plan.edgeTypes) {
      add("edge_types" + suffix(list), DType.INT32, ofEdges(BatchArray.EDGE_TYPES, list));
    }
  }

  private static Function<Minibatch, Tensor> ofEdges(BatchArray part, int list) {
    return viewing(views -> views.ofEdges(part, list));
  }

  private static <T> Function<Minibatch, T> viewing(Function<BatchTensors, T> view) {
    return batch -> batch.whileValid(() -> view.apply(batch.views()));
  }

  private void addTypes() {
    boolean severalNodeTypes = plan.types.nodeTypes() > 1;
    if (severalNodeTypes || plan.seeds.runs.size() > 1) {
      plan.seeds.runs.stream().map(SeedPlan.Run::name).forEach(this::addSeeds);
    }
    if (severalNodeTypes) {
      plan.types.nodeNames().forEach(this::addNodes);
    }
    for (String type : plan.types.edgeNames()) {
      for (int list = plan.firstList; plan.splitsEdges && list < plan.endList; list++) {
        addBlock(type, list);
      }
    }
  }

  private void addSeeds(String type) {
    add(type + "/seeds", ids, ends, batch -> batch.seeds(type).rows());
    addLabels(type + "/labels", batch -> batch.seeds(type).labels());
    add(type + "/seed_positions", DType.INT32, ends, batch -> batch.seeds(type).positions());
    addNegatives(
        type + "/",
        batch -> batch.seeds(type).negatives(),
        batch -> batch.seeds(type).negativePositions());
  }

  private void addNodes(String type) {
    add(type + "/nodes", ids, batch -> batch.nodes(type));
    if (plan.time.temporal()) {
      add(type + "/node_times", DType.INT64, batch -> batch.nodeTimes(type));
    }
    if (plan.hops.options.disjoint) {
      add(type + "/batch", DType.INT32, batch -> batch.batch(type));
    }
  }

  private void addBlock(String type, int list) {
    Function<Minibatch, Block> block = viewing(views -> views.block(list, type));
    add(type + "/indptr" + suffix(list), DType.INT32, block.andThen(Block::indptr));
    add(type + "/indices" + suffix(list), DType.INT32, block.andThen(Block::indices));
    if (plan.visitCounts) {
      add(type + "/visit_counts" + suffix(list), DType.INT32, block.andThen(Block::visitCounts));
    }
    if (plan.edgeIds) {
      add(type + "/edge_ids" + suffix(list), edgeIds, block.andThen(Block::edgeIds));
    }
  }

  private void addFeatures(FeatureGroup group) {
    for (int place = 0; place < group.names().size(); place++) {
      String name = group.names().get(place);
      if (!group.onEdges()) {
        addFeature(name, group, place, batch -> batch.feature(name));
      }
      for (int next = plan.firstList; group.onEdges() && next < plan.endList; next++) {
        int list = next;
        addFeature(
            name + suffix(list), group, place, viewing(views -> views.feature(name, true, list)));
      }
    }
  }

  private void addFeature(
      String name, FeatureGroup group, int place, Function<Minibatch, Tensor> rows) {
    StoredArray array = group.arrays().get(place);
    String key = name;
    while (all.containsKey(key)) {
      key = "feature_" + key;
    }
    TensorSpec spec =
        new TensorSpec(
            key, plan.dtypeOf(array), rowShape(array), group.names().get(place), group.onEdges());
    all.put(key, new Entry(spec, array, rows));
  }

  private static List<Long> rowShape(StoredArray array) {
    return Arrays.stream(array.shape()).skip(1).boxed().toList();
  }
}
