package io.graphfeed.dataset.internal.tensors;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.ExtraTimes;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.format.TopologyArray;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The sorted edges of a graph in memory. Every graph with the same key is a dataset on top of them,
 * and those datasets' loaders share copies and caches as one dataset's do.
 */
public final class TensorTopology implements AutoCloseable {
  private final SharedResources resources = new SharedResources();
  private final Map<TopologyArray, MemoryRegion> arrays = new EnumMap<>(TopologyArray.class);
  private final long maxInDegree;

  public TensorTopology(TensorGraph graph) {
    Scope memory = new Scope();
    MemoryCsc csc =
        memory.orClose(() -> ColumnSort.sort(graph, ColumnSort.Order.FOR_SAMPLING, memory));
    resources.closeLast(memory);
    maxInDegree = csc.maxInDegree();
    csc.arrays.forEach(
        (role, array) -> {
          long[] shape = {array.length()};
          String name = "the graph's " + role.fileName;
          String key = graph.key() + " " + role;
          arrays.put(role, new MemoryRegion(name, key, array.address(), array.dtype(), shape));
        });
  }

  /** It reads the graph's other arrays where they are. Close this, and not the dataset. */
  public GraphDataset datasetOf(TensorGraph graph) {
    Map<String, MemoryRegion> regions = new HashMap<>();
    Function<MemoryRegion, Manifest.Array> entries =
        region -> {
          regions.put(region.key(), region);
          return new Manifest.Array(region.key(), region.dtype(), region.shape());
        };
    List<Manifest.Feature> features =
        graph.features().stream()
            .map(
                f ->
                    new Manifest.Feature(
                        f.domain(), f.type(), f.name(), entries.apply(f.array()), f.transform()))
            .toList();
    List<Manifest.Task> tasks =
        graph.tasks().stream().map(t -> t.entry((set, array) -> entries.apply(array))).toList();
    Manifest manifest =
        new Manifest(
            Manifest.FORMAT_VERSION,
            graph.key(),
            GraphDataset.IN_MEMORY,
            graph.nodeTypes(),
            graph.edgeTypes(),
            topology(entries),
            features,
            tasks,
            null,
            null,
            0,
            null,
            Map.of(),
            0,
            Map.of());
    return GraphDataset.inMemory(
        new DatasetContents(
            manifest,
            entry -> requireNonNull(regions.get(entry.path())),
            List.of(),
            List.of(),
            timesOf(graph)),
        resources);
  }

  private Manifest.Topology topology(Function<MemoryRegion, Manifest.Array> entries) {
    Map<TopologyArray, Manifest.Array> byRole = new EnumMap<>(TopologyArray.class);
    arrays.forEach((role, region) -> byRole.put(role, entries.apply(region)));
    return TopologyArray.entry(byRole, maxInDegree);
  }

  private static ExtraTimes timesOf(TensorGraph graph) {
    Map<String, MemoryRegion> ofNodes = new HashMap<>();
    Map<String, MemoryRegion> ofEdges = new HashMap<>();
    graph.nodes().forEach(type -> ofNodes.compute(type.name(), (name, none) -> type.times()));
    graph.edges().forEach(type -> ofEdges.compute(type.name(), (name, none) -> type.times()));
    return new ExtraTimes(ofNodes, ofEdges, null, null);
  }

  /** The memory is freed once its loaders have closed too. */
  @Override
  public void close() {
    resources.close();
  }
}
