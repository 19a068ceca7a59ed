package io.graphfeed.dataset.internal.tensors;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.MemoryRegion;
import io.graphfeed.dataset.internal.memory.Memory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A graph in a caller's memory, with its edges in any order. The caller has checked the arrays'
 * types and sizes, and keeps them while they are in use.
 *
 * @param key the same only for graphs with the same types, edges, times and weights
 */
public record TensorGraph(
    String key, List<Nodes> nodes, List<Edges> edges, List<Feature> features, List<Task> tasks) {

  /** {@code times} is an int64 for each node. */
  public record Nodes(String name, long count, @Nullable MemoryRegion times) {}

  /**
   * The edges of one type.
   *
   * @param label what messages call these edges
   * @param times an int64 for each edge
   * @param weights a float32 for each edge
   */
  public record Edges(
      String name,
      String label,
      long count,
      Ends sources,
      Ends destinations,
      @Nullable MemoryRegion times,
      @Nullable MemoryRegion weights) {}

  /** The row of one end of each edge: every {@code stride}-th int64 if wide, or else int32. */
  public record Ends(long address, long stride, boolean wide) {
    long get(long edge) {
      return wide ? Memory.getLong(address, edge * stride) : Memory.getInt(address, edge * stride);
    }
  }

  /** {@code input} is whether it is fetched without being named. */
  public record Feature(
      String domain, String type, String name, MemoryRegion array, boolean input) {
    /** With none, a feature that happens to have the times' name would be taken for them. */
    @Nullable Map<String, Object> transform() {
      return input && !name.equals(GraphSchema.TIME) ? null : Map.of(GraphSchema.INPUT, input);
    }
  }

  /** A task on nodes. */
  public record Task(String name, String kind, @Nullable Integer classCount, List<Seeds> sets) {
    /** {@code arrays} gives the entry for a set's seeds or labels. */
    Manifest.Task entry(BiFunction<Seeds, MemoryRegion, Manifest.Array> arrays) {
      List<Manifest.SeedSet> entries =
          sets.stream()
              .map(
                  set ->
                      new Manifest.SeedSet(
                          set.split,
                          set.type,
                          arrays.apply(set, set.seeds),
                          arrays.apply(set, set.labels),
                          null))
              .toList();
      return new Manifest.Task(name, kind, classCount, List.of(), entries);
    }
  }

  public record Seeds(Split split, String type, MemoryRegion seeds, MemoryRegion labels) {}

  List<Manifest.NodeType> nodeTypes() {
    return nodes.stream().map(t -> new Manifest.NodeType(t.name, t.count, List.of())).toList();
  }

  List<Manifest.EdgeType> edgeTypes() {
    return edges.stream().map(type -> new Manifest.EdgeType(type.name, type.count)).toList();
  }

  /** By edge type. */
  List<GraphSchema.Ends> ends() {
    GraphSchema schema = new GraphSchema(Path.of(""), nodeTypes(), edgeTypes());
    return edges.stream().map(type -> schema.ends(type.name)).toList();
  }

  long nodeCount() {
    return nodes.stream().mapToLong(Nodes::count).sum();
  }

  long edgeCount() {
    return edges.stream().mapToLong(Edges::count).sum();
  }

  boolean hasNodeTimes() {
    return nodes.stream().anyMatch(type -> type.times != null);
  }

  boolean hasEdgeTimes() {
    return edges.stream().anyMatch(type -> type.times != null);
  }
}
