package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.dataset.internal.util.Typos;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** Numbers a dataset's node and edge types, and gives their sizes and ends. */
public final class GraphTypes {
  /** Stands for no type. */
  public static final int NONE = -1;

  /** The time of a node or edge that has none. It is before every other. */
  public static final long NO_TIME = Long.MIN_VALUE;

  private final List<String> nodeNames;
  private final List<String> edgeNames;
  private final long[] offsets;
  private final long[] edgeCounts;
  private final long[] heldOutCounts;
  private final long[] edgeIdLimits;
  private final DType edgeIdType;
  private final int[] sources;
  private final int[] destinations;
  private final int[] lanes;
  private final int laneCount;
  private final int[] incoming;

  public GraphTypes(GraphDataset dataset) {
    nodeNames = List.copyOf(dataset.nodeTypes().keySet());
    edgeNames = List.copyOf(dataset.edgeTypes().keySet());
    edgeCounts = dataset.edgeTypes().values().stream().mapToLong(count -> count).toArray();
    heldOutCounts =
        edgeNames.stream()
            .mapToLong(type -> dataset.heldOutEdges(type).map(StoredArray::rows).orElse(0L))
            .toArray();
    long edges = dataset.edgeCount() + Arrays.stream(heldOutCounts).sum();
    edgeIdLimits = new long[edgeCounts.length];
    Arrays.setAll(
        edgeIdLimits,
        type -> dataset.edgeIds().isEmpty() ? edges : edgeCounts[type] + heldOutCounts[type]);
    edgeIdType = dataset.edgeIds().map(StoredArray::dtype).orElse(DType.indexFor(edges));
    offsets =
        LongStream.concat(LongStream.of(0), dataset.nodeTypes().values().stream().mapToLong(n -> n))
            .toArray();
    Arrays.parallelPrefix(offsets, Long::sum);
    sources = endsOf(name -> name.substring(0, name.indexOf(':')));
    destinations = endsOf(name -> name.substring(name.lastIndexOf(':') + 1));
    int[] used = new int[nodeNames.size()];
    lanes = new int[edgeNames.size()];
    for (int type = 0; type < lanes.length; type++) {
      lanes[type] = used[destinations[type]]++;
    }
    laneCount = Math.max(1, Arrays.stream(used).max().orElse(0));
    incoming = new int[used.length * laneCount];
    Arrays.fill(incoming, NONE);
    for (int type = 0; type < lanes.length; type++) {
      incoming[destinations[type] * laneCount + lanes[type]] = type;
    }
  }

  private int[] endsOf(UnaryOperator<String> end) {
    return edgeNames.stream().map(end).mapToInt(this::nodeType).toArray();
  }

  public List<String> nodeNames() {
    return nodeNames;
  }

  public List<String> edgeNames() {
    return edgeNames;
  }

  public int nodeTypes() {
    return nodeNames.size();
  }

  public int edgeTypes() {
    return edgeNames.size();
  }

  /** Whether there is more than one type of either kind. */
  public boolean several() {
    return nodeTypes() > 1 || edgeTypes() > 1;
  }

  public int nodeType(String name) {
    return placeOf("node type", name, nodeNames);
  }

  public int edgeType(String name) {
    return placeOf("edge type", name, edgeNames);
  }

  /** Throws for an unknown name, with the nearest. */
  public static int placeOf(String what, String name, List<String> names) {
    int place = names.indexOf(name);
    if (place < 0) {
      throw new InvalidOptionException(
          "there is no %s '%s' among %s%s"
              .formatted(what, name, names, Typos.nearest(name, names)));
    }
    return place;
  }

  /** The global number of a type's first node; after the last type, the number of nodes. */
  public long offset(int nodeType) {
    return offsets[nodeType];
  }

  public long nodeCount(int nodeType) {
    return offsets[nodeType + 1] - offsets[nodeType];
  }

  /** Those in the graph. */
  public long edgeCount(int edgeType) {
    return edgeCounts[edgeType];
  }

  /** The edges that are stored beside the graph, as history for later seeds. */
  public long heldOutCount(int edgeType) {
    return heldOutCounts[edgeType];
  }

  public long heldOutCount() {
    return Arrays.stream(heldOutCounts).sum();
  }

  /** What a type's edge ids are below. Where the dataset stores none, they count over all types. */
  public long edgeIdLimit(int edgeType) {
    return edgeIdLimits[edgeType];
  }

  public DType edgeIdType() {
    return edgeIdType;
  }

  // Branch-free, because types come in no order within a batch and a search would be mispredicted.
  public int typeOf(long node) {
    int type = 0;
    for (int next = 1; next < offsets.length - 1; next++) {
      type += (int) Branchless.oneIfLess(offsets[next] - 1, node);
    }
    return type;
  }

  public int source(int edgeType) {
    return sources[edgeType];
  }

  public int destination(int edgeType) {
    return destinations[edgeType];
  }

  /** An edge type's place among those with its destination. */
  public int lane(int edgeType) {
    return lanes[edgeType];
  }

  /** The most edge types that share a destination. */
  public int lanes() {
    return laneCount;
  }

  /** The edge type in a node type's lane, or {@link #NONE}. */
  public int incoming(int nodeType, int lane) {
    return incoming[nodeType * laneCount + lane];
  }
}
