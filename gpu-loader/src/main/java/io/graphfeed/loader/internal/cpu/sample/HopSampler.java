package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.Eligibility;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.sample.neighbor.NeighborDraws;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hop: each segment's rule chooses edges, and their sources are loaded and numbered. */
final class HopSampler implements AutoCloseable {
  // Edges per pass over the scratch array: enough to overlap loads, few enough to stay in cache.
  private static final int CHUNK = 1024;

  // Neighbouring edges share cache lines, so loading every few of them overlaps more misses.
  private static final int STRIDE = 4;

  private final BatchRecipe recipe;
  private final MappedGraph sources;
  private final NodeCompactor entries;
  private final int lanes;
  private final Scope scope = new Scope();
  final Segments segments;
  private final Eligibility eligibility;
  private final NeighborDraws draws;

  // A chunk's edge positions, then their source ids.
  private final HostBuffer picks = scope.own(new HostBuffer(0));

  // Per hop, each segment's first edge, where a node has several.
  private final List<HostBuffer> segmentOffsets;

  HopSampler(
      BatchRecipe recipe,
      MappedGraph sources,
      NodeCompactor entries,
      @Nullable ExcludedEdges hidden) {
    this.recipe = recipe;
    this.sources = sources;
    this.entries = entries;
    HopPlan plan = recipe.plan.hops;
    lanes = plan.lanes;
    segments = scope.own(new Segments(recipe, sources, hidden));
    eligibility = new Eligibility(segments, sources, hidden, plan.typedSegments);
    draws = scope.own(new NeighborDraws(recipe, eligibility));
    segmentOffsets =
        Stream.generate(() -> scope.own(new HostBuffer(0))).limit(plan.count()).toList();
  }

  /** Each segment's first edge at a finished hop, as int32, and then the number of edges. */
  long offsets(HostBatch batch, int hop) {
    return lanes == 1 ? batch.indptr(hop) : segmentOffsets.get(hop).address();
  }

  void sample(HostBatch out, int hop) {
    int frontier = out.nodeCounts[hop];
    // Earlier hops have already found the segments of the nodes that they started from.
    int known = hop == 0 ? 0 : out.nodeCounts[hop - 1];
    segments.find(out, known, frontier);
    int most = segments.planHop(hop, recipe.plan.hops.fromNewNodes() ? known : 0);
    long offsets = reserve(out, hop, most);
    draws.startHop(out.ticket(), hop);
    long chunk = picks.reserve(8 * (CHUNK + Math.min(most, recipe.plan.hops.mostPerNode(hop))), 0);
    Memory.putInt(offsets, 0, 0);
    for (int entry = 0, end; entry < frontier; entry = end) {
      end = drawChunk(out.nodes(), offsets, entry, frontier, chunk);
      int first = Memory.getInt(offsets, segments.first(entry));
      int count = Memory.getInt(offsets, segments.first(end)) - first;
      if (recipe.plan.edgeIds) {
        describeEdges(out, offsets, segments.first(entry), segments.first(end), chunk);
      }
      loadSources(chunk, count);
      for (int stamped = entry; recipe.plan.time.temporal() && stamped < end; stamped++) {
        int from = Memory.getInt(offsets, segments.first(stamped));
        int to = Memory.getInt(offsets, segments.first(stamped + 1));
        entries.stampLike(stamped, chunk, from - first, to - from);
      }
      entries.number(chunk, count, out.indices(hop) + 4L * first);
    }
    for (int entry = 0; lanes > 1 && entry <= frontier; entry++) {
      Memory.putInt(out.indptr(hop), entry, Memory.getInt(offsets, segments.first(entry)));
    }
    out.edgeCounts[hop] = Memory.getInt(offsets, segments.count());
    out.tally()[BatchCountLayout.EDGES] += out.edgeCounts[hop];
    entries.finishStage(out, hop + 1);
  }

  private long reserve(HostBatch out, int hop, int edges) {
    long earlier = out.count(BatchCountLayout.EDGES);
    if (recipe.plan.joinsHops()) {
      BatchRecipe.checkedCount(earlier + edges, "edges");
    }
    out.indptr[hop].reserve(4L * (out.nodeCounts[hop] + 1), 0);
    out.indices[hop].reserve(4L * edges, 0);
    out.reserve(BatchArray.EDGE_IDS, earlier + edges, earlier);
    out.reserve(BatchArray.EDGE_TYPES, earlier + edges, earlier);
    entries.expect(out, edges);
    segmentOffsets.get(hop).reserve(lanes == 1 ? 0 : 4L * (segments.count() + 1), 0);
    return offsets(out, hop);
  }

  /** Writes edge positions for entries from {@code start} on, and returns the first one left. */
  private int drawChunk(long nodes, long offsets, int start, int frontier, long out) {
    int segment = segments.first(start);
    int first = Memory.getInt(offsets, segment);
    int entry = start;
    for (int filled = 0; entry < frontier && filled < CHUNK; entry++) {
      for (int end = segments.first(entry + 1); segment < end; ) {
        filled += draws.choose(nodes, entry, segment++, out + 8L * filled);
        Memory.putInt(offsets, segment, first + filled);
      }
    }
    return entry;
  }

  /** Writes the ids and types of the edges that these segments drew. */
  private void describeEdges(HostBatch out, long offsets, int from, int to, long positions) {
    long earlier = out.count(BatchCountLayout.EDGES);
    boolean wide = recipe.edgeIdType() == DType.INT64;
    GraphTypes types = recipe.plan.types;
    int first = Memory.getInt(offsets, from);
    for (int segment = from, edge = first; segment < to; segment++) {
      for (int end = Memory.getInt(offsets, segment + 1L); edge < end; edge++) {
        long position = Memory.getLong(positions, edge - first);
        int type = eligibility.typeOf(segment, position);
        if (sources.types != null) {
          MappedGraph.checkInRange(sources.types, type | (types.edgeTypes() - 1 - type));
        }
        long id =
            sources.edgeIds == null
                ? position
                : MappedGraph.idBelow(sources.edgeIds, position, types.edgeIdLimit(type));
        Memory.putIndex(out.address(BatchArray.EDGE_IDS), earlier + edge, wide, id);
        if (out.has(BatchArray.EDGE_TYPES)) {
          Memory.putInt(out.address(BatchArray.EDGE_TYPES), earlier + edge, type);
        }
      }
    }
  }

  /** Replaces each position with the source of the edge there. */
  private void loadSources(long positions, int count) {
    long data = sources.indices.address();
    boolean wide = sources.wideIds;
    long lastNode = recipe.dataset().nodeCount() - 1;
    long negativeIfBad = 0;
    for (int first = 0; first < STRIDE; first++) {
      for (long at = positions + 8L * first, end = positions + 8L * count;
          at < end;
          at += 8 * STRIDE) {
        long id = Memory.getIndex(data, Memory.getLong(at, 0), wide);
        negativeIfBad |= id | (lastNode - id);
        Memory.putLong(at, 0, id);
      }
    }
    MappedGraph.checkInRange(sources.indices, negativeIfBad);
  }

  @Override
  public void close() {
    scope.close();
  }
}
