package io.graphfeed.dataset.internal.tensors;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.TopologyArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of a graph's topology, outside the heap. An edge's id is its position among the edges
 * of its type, as the caller has them.
 */
final class MemoryCsc {
  /** One array, whose elements are never negative or else are read only as bits. */
  record Vector(long address, DType dtype, long length) {
    long get(long index) {
      return switch (dtype.bytes()) {
        case Byte.BYTES -> Byte.toUnsignedLong(Memory.getByte(address, index));
        case Short.BYTES -> Memory.getShort(address, index);
        default -> Memory.getIndex(address, index, dtype == DType.INT64);
      };
    }

    void put(long index, long value) {
      Memory.putElement(address, index, dtype.bytes(), value);
    }
  }

  final Map<TopologyArray, Vector> arrays = new EnumMap<>(TopologyArray.class);
  final Vector indptr;
  final Vector sources;
  final Vector ids;
  final @Nullable Vector types;
  final @Nullable Vector times;
  final @Nullable Vector weights;

  private final Scope owner;

  /** Allocates them, and they close with {@code owner}. */
  MemoryCsc(TensorGraph graph, boolean timed, Scope owner) {
    this.owner = owner;
    long edges = graph.edgeCount();
    DType nodeIds = DType.indexFor(graph.nodeCount());
    DType offsets = nodeIds == DType.INT64 ? nodeIds : DType.indexFor(edges);
    boolean typed = Manifest.isTyped(graph.nodeTypes(), graph.edgeTypes());
    DType typeIds = TopologyArray.dtypeOfTypes(graph.edges().size());
    boolean weighted = graph.edges().stream().anyMatch(type -> type.weights() != null);
    indptr = allocate(TopologyArray.INDPTR, offsets, graph.nodeCount() + 1);
    sources = allocate(TopologyArray.INDICES, nodeIds, edges);
    ids = allocate(TopologyArray.EDGE_IDS, offsets, edges);
    types = typed ? allocate(TopologyArray.EDGE_TYPES, typeIds, edges) : null;
    times = timed ? allocate(TopologyArray.TIMES, DType.INT64, edges) : null;
    weights = weighted ? allocate(TopologyArray.WEIGHTS, DType.FLOAT32, edges) : null;
  }

  private Vector allocate(TopologyArray role, DType dtype, long length) {
    HostBuffer buffer = owner.own(new HostBuffer(length * dtype.bytes()));
    Vector vector = new Vector(buffer.address(), dtype, length);
    arrays.put(role, vector);
    return vector;
  }

  int typeAt(long position) {
    return types == null ? 0 : (int) types.get(position);
  }

  long maxInDegree() {
    long most = 0;
    for (long node = 0; node < indptr.length - 1; node++) {
      most = Math.max(most, indptr.get(node + 1) - indptr.get(node));
    }
    return most;
  }
}
