package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.HopPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.sample.HostDraws;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.sample.Segments;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one hop on the CPU: the sampler chooses edges, and their sources are loaded and numbered.
 */
final class HopSampler implements Hops {
  // Edges per pass over the scratch array: enough to overlap loads, few enough to stay in cache.
  private static final int CHUNK = 1024;

  // Neighbouring edges share cache lines, so loading every few of them overlaps more misses.
  private static final int STRIDE = 4;

  private final Segments segments;
  private final BatchRecipe recipe;
  private final HopPlan plan;
  private final MappedGraph graph;
  private final NodeCompactor nodes;
  private final boolean onePerNode;
  private final boolean listsTimes;
  private final Scope scope = new Scope();
  private final HostDraws draws;

  // A chunk's edges, and then their sources.
  private final HostBuffer chunkBuffer = scope.own(new HostBuffer(0));

  // Per hop, each segment's first edge, where a node has several.
  private final List<HostBuffer> segmentOffsets;
  private final long[] mostPerNode;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  HopSampler(
      BatchRecipe recipe,
      MappedGraph graph,
      NodeCompactor nodes,
      @Nullable ExcludedEdges excluded) {
    this.recipe = recipe;
    this.graph = graph;
    this.nodes = nodes;
    plan = recipe.plan.hops;
    onePerNode = plan.segmentsPerNode == 1;
    listsTimes = SampledEdgeTimes.feature(recipe) != null;
    segments = scope.own(new Segments(plan, graph, excluded));
    draws = scope.own(plan.method.onHost(segments));
    segmentOffsets =
        Stream.generate(() -> scope.own(new HostBuffer(0))).limit(plan.count()).toList();
    mostPerNode =
        IntStream.range(0, plan.count()).mapToLong(hop -> plan.size(hop).mostPerNode()).toArray();
  }

  @Override
  public long offsets(HostBatch batch, int hop) {
    return onePerNode ? batch.indptr(hop) : segmentOffsets.get(hop).address();
  }

  @Override
  public int segmentsOf(int nodes) {
    return segments.first(nodes);
  }

  @Override
  public int position(int segment) {
    return segments.position(segment);
  }

  @Override
  public int lane(int segment) {
    return plan.types.lane(segments.type(segment));
  }

  @Override
  public void sample(HostBatch out, int hop) {
    int frontier = out.nodeCounts[hop];
    // Earlier hops have already found the segments of the nodes that they started from.
    int known = hop == 0 ? 0 : out.nodeCounts[hop - 1];
    long hopKey = Hash.at(out.keys.sampleKey, hop);
    segments.startHop(hopKey, out.nodes(), out.address(BatchArray.NODE_TIMES), known, frontier);
    int most = HopSize.checkedCount(draws.startHop(out.keys, hop), "edges in one hop");
    long offsets = reserve(out, hop, most);
    long chunk = chunkBuffer.reserve(8 * (CHUNK + Math.min(most, mostPerNode[hop])), 0);
    Memory.fill(offsets, 4 * (segments.firstOfHop() + 1L), (byte) 0);
    for (int from = plan.fromNewNodes() ? known : 0, to; from < frontier; from = to) {
      to = drawChunk(out, offsets, from, frontier, chunk);
      int first = Memory.getInt(offsets, segments.first(from));
      int count = Memory.getInt(offsets, segments.first(to)) - first;
      if (!plan.method.countsVisits() && segments.pages.startGroup()) {
        askForPages(chunk, count);
      }
      if (recipe.plan.edgeIds || recipe.plan.edgeTypes) {
        prefetch(chunk, count);
        describeEdges(out, offsets, segments.first(from), segments.first(to), chunk);
      }
      if (listsTimes) {
        listTimes(out, first, chunk, count);
      }
      if (!plan.method.countsVisits()) {
        loadSources(chunk, count);
      }
      for (int position = from; plan.repeatsNodes() && position < to; position++) {
        int begin = Memory.getInt(offsets, segments.first(position));
        int end = Memory.getInt(offsets, segments.first(position + 1));
        nodes.copyTag(position, chunk, begin - first, end - begin);
      }
      nodes.number(chunk, count, out.indices(hop) + 4L * first);
    }
    for (int position = 0; !onePerNode && position <= frontier; position++) {
      Memory.putInt(out.indptr(hop), position, Memory.getInt(offsets, segments.first(position)));
    }
    out.edgeCounts[hop] = Memory.getInt(offsets, segments.count());
    out.counts[BatchCountLayout.EDGES] += out.edgeCounts[hop];
    nodes.finishStage(out, hop + 1);
  }

  private long reserve(HostBatch out, int hop, int edges) {
    long earlier = out.count(BatchCountLayout.EDGES);
    out.reserveHop(hop, edges);
    out.edgeTimes.reserve(listsTimes ? 8 * (earlier + edges) : 0, listsTimes ? 8 * earlier : 0);
    nodes.expect(out, edges);
    segmentOffsets.get(hop).reserve(onePerNode ? 0 : 4L * (segments.count() + 1), 0);
    return offsets(out, hop);
  }

  /** Draws for the nodes from position {@code from} on, and returns the first position left. */
  private int drawChunk(HostBatch out, long offsets, int from, int frontier, long chunk) {
    int segment = segments.first(from);
    int first = Memory.getInt(offsets, segment);
    long visitCounts =
        out.address(BatchArray.VISIT_COUNTS) + 4 * (out.count(BatchCountLayout.EDGES) + first);
    int position = from;
    for (int filled = 0; position < frontier && filled < CHUNK; position++) {
      for (int end = segments.first(position + 1); segment < end; ) {
        filled += draws.draw(segment++, chunk + 8L * filled, visitCounts + 4L * filled);
        Memory.putInt(offsets, segment, first + filled);
      }
    }
    return position;
  }

  private void askForPages(long chunk, int count) {
    askForPages(graph.sources, recipe.idType().bytes(), chunk, count);
    askForPages(graph.ids, recipe.edgeIdType().bytes(), chunk, count);
    askForPages(listsTimes ? graph.times : 0, Long.BYTES, chunk, count);
    askForPages(plan.typedSegments ? 0 : graph.typesAddress, graph.typeBytes, chunk, count);
  }

  private void askForPages(long array, int elementBytes, long chunk, int count) {
    for (int i = 0; array != 0 && i < count; i++) {
      long edge = Memory.getLong(chunk, i);
      segments.pages.ask(array, elementBytes, edge, edge + 1);
    }
  }

  // A loop with no stores takes the cache misses of all the arrays, many at a time.
  private void prefetch(long chunk, int count) {
    long sources = graph.sources;
    long ids = graph.ids;
    boolean wideSources = graph.wideIds;
    boolean wideIds = recipe.edgeIdType() == DType.INT64;
    long sum = 0;
    for (int i = 0; ids != 0 && i < count; i++) {
      long edge = Memory.getLong(chunk, i);
      sum += Memory.getIndex(ids, edge, wideIds) + Memory.getIndex(sources, edge, wideSources);
      sum += listsTimes ? graph.time(edge) : 0;
    }
    sink = sum;
  }

  /** Writes the ids and types of the edges that these segments drew. */
  private void describeEdges(HostBatch out, long offsets, int from, int to, long chunk) {
    long earlier = out.count(BatchCountLayout.EDGES);
    boolean wide = recipe.edgeIdType() == DType.INT64;
    GraphTypes types = recipe.plan.types;
    int first = Memory.getInt(offsets, from);
    for (int segment = from, edge = first; segment < to; segment++) {
      for (int end = Memory.getInt(offsets, segment + 1L); edge < end; edge++) {
        long stored = Memory.getLong(chunk, edge - first);
        int type = segments.typeOf(segment, stored);
        if (graph.types != null) {
          MappedGraph.checkInRange(
              graph.types, Branchless.negativeIfOutside(type, types.edgeTypes()));
        }
        if (recipe.plan.edgeIds) {
          long id = graph.id(stored, types.edgeIdLimit(type));
          Memory.putIndex(out.address(BatchArray.EDGE_IDS), earlier + edge, wide, id);
        }
        if (out.has(BatchArray.EDGE_TYPES)) {
          Memory.putInt(out.address(BatchArray.EDGE_TYPES), earlier + edge, type);
        }
      }
    }
  }

  private void listTimes(HostBatch out, int first, long chunk, int count) {
    long times = out.edgeTimes.address() + 8 * (out.count(BatchCountLayout.EDGES) + first);
    for (int i = 0; i < count; i++) {
      Memory.putLong(times, i, graph.time(Memory.getLong(chunk, i)));
    }
  }

  /** Replaces each edge with its source. */
  private void loadSources(long chunk, int count) {
    long data = graph.sources;
    boolean wide = graph.wideIds;
    long nodeCount = recipe.dataset().nodeCount();
    long negativeIfBad = 0;
    for (int first = 0; first < STRIDE; first++) {
      for (long at = chunk + 8L * first, end = chunk + 8L * count; at < end; at += 8 * STRIDE) {
        long id = Memory.getIndex(data, Memory.getLong(at, 0), wide);
        negativeIfBad |= Branchless.negativeIfOutside(id, nodeCount);
        Memory.putLong(at, 0, id);
      }
    }
    MappedGraph.checkInRange(graph.indices, negativeIfBad);
  }

  @Override
  public void close() {
    scope.close();
  }
}
