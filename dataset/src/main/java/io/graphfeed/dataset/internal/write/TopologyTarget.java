package io.graphfeed.dataset.internal.write;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.TopologyArray;
import io.graphfeed.dataset.internal.graphbolt.GraphBoltMetadata;
import io.graphfeed.dataset.internal.graphbolt.TorchGraphWriter;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FileTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.RunFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A handle with which any task can write a range of the CSC arrays and of GraphBolt's copies of
 * them.
 */
public final class TopologyTarget implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * One edge type: the global ids at which its ends' node types start, and its {@code (2, edges)}
   * array of sources, then destinations.
   */
  record Type(long firstSource, long firstDestination, @Nullable ArrayTarget coo)
      implements Serializable {}

  private final EnumMap<TopologyArray, ArrayTarget> arrays = new EnumMap<>(TopologyArray.class);
  private final ArrayList<Type> types = new ArrayList<>();
  private final @Nullable TorchGraphWriter graph;

  TopologyTarget(
      RunFiles files,
      List<Manifest.NodeType> nodeTypes,
      List<Manifest.EdgeType> edgeTypes,
      DType ids,
      boolean forDgl,
      boolean weighted,
      boolean timed) {
    Map<String, Long> firstIds = new HashMap<>();
    long nodes = 0;
    for (Manifest.NodeType type : nodeTypes) {
      firstIds.put(type.name(), nodes);
      nodes += type.count();
    }
    long edges = edgeTypes.stream().mapToLong(Manifest.EdgeType::count).sum();
    boolean typed = Manifest.isTyped(nodeTypes, edgeTypes);
    DType offsets = ids == DType.INT64 ? ids : DType.indexFor(edges);
    create(files, TopologyArray.INDPTR, offsets, nodes + 1);
    create(files, TopologyArray.INDICES, ids, edges);
    if (typed) {
      create(files, TopologyArray.EDGE_TYPES, TopologyArray.dtypeOfTypes(edgeTypes.size()), edges);
      create(files, TopologyArray.EDGE_IDS, offsets, edges);
    }
    if (weighted) {
      create(files, TopologyArray.WEIGHTS, DType.FLOAT32, edges);
    }
    if (timed) {
      create(files, TopologyArray.TIMES, DType.INT64, edges);
    }
    for (Manifest.EdgeType type : edgeTypes) {
      String[] names = type.name().split(":", -1);
      String coo = GraphBoltMetadata.cooName(typed, types.size());
      types.add(
          new Type(
              typed ? requireNonNull(firstIds.get(names[0]), type.name()) : 0,
              typed ? requireNonNull(firstIds.get(names[2]), type.name()) : 0,
              forDgl ? files.array(coo, ids, 2, type.count()) : null));
    }
    graph = forDgl ? new TorchGraphWriter(files, entry(0)) : null;
  }

  private void create(RunFiles files, TopologyArray role, DType dtype, long length) {
    arrays.put(role, files.array(role.fileName, dtype, length));
  }

  /**
   * Writes the offsets of nodes {@code firstNode} up to {@code endNode}, and edges from position
   * {@code firstEdge}. The last part ends at nodes + 1. A node's edges may span parts: its offset
   * belongs to the part where they begin.
   *
   * @param sequences at most one for each edge type
   */
  public TopologyWriter.Part write(
      long firstNode, long endNode, long firstEdge, List<? extends EdgeSequence> sequences) {
    try (TopologyWriter writer = new TopologyWriter(this, firstNode, endNode, firstEdge)) {
      return writer.write(sequences);
    }
  }

  Type type(int index) {
    return types.get(index);
  }

  /** Opens every copy of an array at an element, if the topology has that array. */
  @Nullable PartWriter open(TopologyArray role, long element) {
    ArrayTarget array = arrays.get(role);
    if (array == null) {
      return null;
    }
    List<FileTarget> copies = new ArrayList<>(List.of(array.data()));
    if (graph != null) {
      copies.add(graph.tensor(role));
      if (role == TopologyArray.INDICES && !isTyped()) {
        copies.add(requireNonNull(type(0).coo).data());
      }
    }
    int bytes = array.entry().dtype().bytes();
    return new PartWriter(copies.stream().map(c -> c.skip(element * bytes)).toList(), bytes);
  }

  boolean isTyped() {
    return arrays.containsKey(TopologyArray.EDGE_TYPES);
  }

  @Nullable TorchGraphWriter graph() {
    return graph;
  }

  Manifest.Topology entry(long maxInDegree) {
    Map<TopologyArray, Manifest.Array> entries = new EnumMap<>(TopologyArray.class);
    arrays.forEach((role, array) -> entries.put(role, array.entry()));
    return TopologyArray.entry(entries, maxInDegree);
  }
}
