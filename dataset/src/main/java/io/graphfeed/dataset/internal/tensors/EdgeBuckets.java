package io.graphfeed.dataset.internal.tensors;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.concurrent.ParallelRanges;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import java.util.ArrayList;
import java.util.List;

/**
 * The first pass of the sort. It checks the edges and deals them into buckets of consecutive
 * destinations, keeping their order. Sending each straight to its column would miss the processor's
 * caches at every edge.
 */
final class EdgeBuckets {
  private static final int MOST_BUCKETS = 1 << 10;
  private static final int MOST_CHUNKS = 1 << 8;
  private static final int LEAST_WORK = 1 << 15;

  /** Consecutive edges of a type, with their count in each bucket and then their next place. */
  private record Chunk(int type, long from, long to, long[] cursors) {}

  /** Each bucket has 2 to this power of nodes. */
  final int shift;

  /** Each bucket's first position, and then the number of edges. */
  final long[] starts;

  /** The address of an int32 for each position: its destination's place in the bucket. */
  final long places;

  private final TensorGraph graph;
  private final List<GraphSchema.Ends> ends;
  private final List<Chunk> chunks = new ArrayList<>();

  /** Fills the sources, ids and types of {@code csc}. Its own memory closes with {@code owner}. */
  EdgeBuckets(TensorGraph graph, MemoryCsc csc, Scope owner) {
    this.graph = graph;
    ends = graph.ends();
    long nodes = graph.nodeCount();
    long edges = graph.edgeCount();
    shift = Sizes.bitsFor(nodes / Math.min(MOST_BUCKETS, 1 + (nodes + edges) / LEAST_WORK) + 1);
    starts = new long[(int) Sizes.ceilDiv(nodes, 1L << shift) + 1];
    places = owner.own(new HostBuffer(edges * Integer.BYTES)).address();
    long step = Math.max(LEAST_WORK, edges / MOST_CHUNKS);
    for (int type = 0; type < ends.size(); type++) {
      long count = graph.edges().get(type).count();
      for (long from = 0; from < count; from += step) {
        chunks.add(new Chunk(type, from, Math.min(count, from + step), new long[count()]));
      }
    }
    ParallelRanges.each(chunks.size(), chunk -> tally(chunks.get(chunk)));
    for (int bucket = 0; bucket < count(); bucket++) {
      long next = starts[bucket];
      for (Chunk chunk : chunks) {
        long size = chunk.cursors[bucket];
        chunk.cursors[bucket] = next;
        next += size;
      }
      starts[bucket + 1] = next;
    }
    ParallelRanges.each(chunks.size(), chunk -> deal(chunks.get(chunk), csc));
  }

  int count() {
    return starts.length - 1;
  }

  private void tally(Chunk chunk) {
    TensorGraph.Edges edges = graph.edges().get(chunk.type);
    GraphSchema.Nodes to = ends.get(chunk.type).destinations();
    for (long edge = chunk.from; edge < chunk.to; edge++) {
      long destination = numberOf(edges.destinations().get(edge), to, edges, edge, "destination");
      chunk.cursors[(int) (destination >>> shift)]++;
    }
  }

  private void deal(Chunk chunk, MemoryCsc csc) {
    TensorGraph.Edges edges = graph.edges().get(chunk.type);
    GraphSchema.Nodes from = ends.get(chunk.type).sources();
    long firstDestination = ends.get(chunk.type).destinations().offset();
    for (long edge = chunk.from; edge < chunk.to; edge++) {
      long destination = firstDestination + edges.destinations().get(edge);
      long position = chunk.cursors[(int) (destination >>> shift)]++;
      Memory.putInt(places, position, (int) (destination & ((1L << shift) - 1)));
      csc.sources.put(position, numberOf(edges.sources().get(edge), from, edges, edge, "source"));
      csc.ids.put(position, edge);
      if (csc.types != null) {
        csc.types.put(position, chunk.type);
      }
    }
  }

  private static long numberOf(
      long row, GraphSchema.Nodes nodes, TensorGraph.Edges edges, long edge, String end) {
    if (row < 0 || row >= nodes.count()) {
      throw new InvalidOptionException(
          "in %s, edge %d has the %s %d, but there are %d such nodes, numbered from 0"
              .formatted(edges.label(), edge, end, row, nodes.count()));
    }
    return nodes.offset() + row;
  }
}
