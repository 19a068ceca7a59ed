package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Shuffle;
import io.graphfeed.loader.internal.Ticket;
import io.graphfeed.loader.internal.host.RowGather;

/**
 * One worker's stages and scratch memory: seeds, then each hop, then the labels.
 *
 * <p>Ids and offsets read from a mapped file are range-checked before they address memory, because
 * a file that changes under the mapping can hold anything.
 */
final class BatchMaker implements AutoCloseable {
  // Edges per pass over the scratch array: enough to overlap loads, few enough to stay in cache.
  private static final int CHUNK = 1024;

  private final BatchRecipe recipe;
  private final MappedSources sources;
  private final long graphNodes;
  private final long graphEdges;
  private final boolean wideIds;
  private final boolean wideOffsets;
  private final Scope scope = new Scope();
  private final HostBuffer items = scope.own(new HostBuffer(0));
  // Where each frontier node's in-edges begin and end, as pairs.
  private final HostBuffer columns = scope.own(new HostBuffer(0));
  // A chunk's edge positions, then their source ids.
  private final HostBuffer picks = scope.own(new HostBuffer(0));
  private final EdgeDraws draws;
  private final RowGather gather = new RowGather();
  private final NodeTable table;

  BatchMaker(BatchRecipe recipe, MappedSources sources) {
    this.recipe = recipe;
    this.sources = sources;
    this.graphNodes = recipe.dataset().nodeCount();
    this.graphEdges = recipe.dataset().edgeCount();
    this.wideIds = recipe.idType() == DType.INT64;
    this.wideOffsets = recipe.dataset().indptr().dtype() == DType.INT64;
    this.draws =
        scope.own(
            recipe.sampler().isLayerNeighbor()
                ? new LayerDraws(recipe, sources.indices)
                : new UniformDraws());
    this.table = scope.own(NodeTable.forGraph(graphNodes, wideIds));
  }

  void fill(HostBatch slot) {
    table.clear();
    pickSeeds(slot);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      sampleHop(slot, hop);
    }
    if (sources.labels != null) {
      gather.copy(sources.labels, items.address(), true, slot.ticket().seedCount, slot.labels);
    }
  }

  private void pickSeeds(HostBatch slot) {
    Ticket ticket = slot.ticket();
    int count = ticket.seedCount;
    long chosen = items.reserve(8L * count, 0);
    long ids = picks.reserve(8L * count, 0);
    for (int i = 0; i < count; i++) {
      long index = ticket.firstItem + i;
      Memory.putLong(
          chosen,
          i,
          recipe.shuffled() ? Shuffle.item(ticket.shuffleKey, recipe.itemCount(), index) : index);
    }
    Memory.copy(chosen, ids, 8L * count);
    if (sources.seeds != null) {
      loadIds(sources.seeds, ids, count);
    }
    long seeds = slot.seeds.reserve((long) count * recipe.idType().bytes(), 0);
    for (int i = 0; i < count; i++) {
      Memory.putIndex(seeds, i, wideIds, Memory.getLong(ids, i));
    }
    reserveNodes(slot, count);
    table.number(ids, count, slot.nodes(), slot.seedPositions.reserve(4L * count, 0));
    slot.nodeCounts[0] = table.size();
  }

  private void sampleHop(HostBatch slot, int hop) {
    int frontier = table.size();
    // Earlier hops have already read the columns of the nodes that they started from.
    int known = hop == 0 ? 0 : slot.nodeCounts[hop - 1];
    long ranges = columns.reserve(16L * frontier, 16L * known);
    loadColumns(slot.nodes(), known, frontier, ranges);
    long offsets = slot.indptr[hop].reserve(4L * (frontier + 1), 0);
    int edges = countEdges(ranges, frontier, recipe.fanout(hop), offsets);
    long positions = slot.indices[hop].reserve(4L * edges, 0);
    reserveNodes(slot, edges);

    draws.startHop(slot.ticket(), hop, ranges, frontier);
    long chunk = picks.reserve(8 * (CHUNK + Math.min(edges, recipe.fanout(hop))), 0);
    for (int entry = 0, first = 0; first < edges; first = Memory.getInt(offsets, entry)) {
      entry = drawChunk(ranges, offsets, entry, frontier, chunk);
      int count = Memory.getInt(offsets, entry) - first;
      loadIds(sources.indices, chunk, count);
      table.number(chunk, count, slot.nodes(), positions + 4L * first);
    }
    slot.edgeCounts[hop] = edges;
    slot.nodeCounts[hop + 1] = BatchRecipe.checkedCount(table.size(), "nodes");
  }

  private void loadColumns(long nodes, int from, int to, long ranges) {
    long indptr = sources.indptr.address();
    for (long i = from; i < to; i++) {
      long node = Memory.getIndex(nodes, i, wideIds);
      Memory.putLong(ranges, 2 * i, Memory.getIndex(indptr, node, wideOffsets));
      Memory.putLong(ranges, 2 * i + 1, Memory.getIndex(indptr, node + 1, wideOffsets));
    }
  }

  private int countEdges(long ranges, int frontier, long fanout, long offsets) {
    long total = 0;
    long negativeIfBad = 0;
    for (long i = 0; i < frontier; i++) {
      long begin = Memory.getLong(ranges, 2 * i);
      long end = Memory.getLong(ranges, 2 * i + 1);
      negativeIfBad |= begin | end | (end - begin) | (graphEdges - end);
      Memory.putInt(offsets, i, (int) total);
      long excess = end - begin - fanout;
      total += fanout + (excess & (excess >> 63));
    }
    checkInRange(sources.indptr, negativeIfBad);
    Memory.putInt(offsets, frontier, (int) total);
    return BatchRecipe.checkedCount(total, "edges in one hop");
  }

  /** Writes edge positions for entries from {@code start} on, and returns the first one left. */
  private int drawChunk(long ranges, long offsets, int start, int frontier, long out) {
    int first = Memory.getInt(offsets, start);
    int entry = start;
    for (int filled = 0; entry < frontier && filled < CHUNK; entry++) {
      long begin = Memory.getLong(ranges, 2L * entry);
      long degree = Memory.getLong(ranges, 2L * entry + 1) - begin;
      int take = Memory.getInt(offsets, entry + 1L) - first - filled;
      if (take == degree) {
        takeAll(begin, take, out + 8L * filled);
      } else {
        draws.choose(entry, begin, degree, take, out + 8L * filled);
      }
      filled += take;
    }
    return entry;
  }

  private static void takeAll(long begin, int degree, long out) {
    for (int j = 0; j < degree; j++) {
      Memory.putLong(out, j, begin + j);
    }
  }

  /** Replaces each position with the node id that the array holds there. */
  private void loadIds(MappedArray array, long positions, int count) {
    long data = array.address();
    // DGL's seeds need not have the type of its indices.
    boolean wide = array.stored().dtype() == DType.INT64;
    long lastNode = graphNodes - 1;
    long negativeIfBad = 0;
    for (int i = 0; i < count; i++) {
      long id = Memory.getIndex(data, Memory.getLong(positions, i), wide);
      negativeIfBad |= id | (lastNode - id);
      Memory.putLong(positions, i, id);
    }
    checkInRange(array, negativeIfBad);
  }

  private static void checkInRange(MappedArray array, long negativeIfBad) {
    if (negativeIfBad < 0) {
      array.checkUnchanged();
      throw DatasetException.damaged(array.stored().file(), "it points outside the graph");
    }
  }

  private void reserveNodes(HostBatch slot, int added) {
    long idBytes = recipe.idType().bytes();
    long most = Math.min(graphNodes, (long) table.size() + added);
    slot.nodes.reserve((most + 1) * idBytes, table.size() * idBytes);
  }

  @Override
  public void close() {
    scope.close();
  }
}
