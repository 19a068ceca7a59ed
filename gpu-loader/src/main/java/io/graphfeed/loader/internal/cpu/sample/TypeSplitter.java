package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.HopSize;
import java.util.Arrays;

/** Copies a sampled batch's nodes and edges into lists by type, and keeps their order. */
final class TypeSplitter implements AutoCloseable {
  private static final int PREFETCH_EDGES = 1024;

  private final BatchRecipe recipe;
  private final GraphTypes types;
  private final BatchCountLayout layout;
  private final EdgeLists lists;
  private final int firstList;
  private final int endList;
  private final int lanes;
  private final boolean wideIds;
  private final Scope scope = new Scope();

  // Per node of the batch: its type, and its position among the nodes of that type.
  private final HostBuffer nodeTypes = scope.own(new HostBuffer(0));
  private final HostBuffer places = scope.own(new HostBuffer(0));
  private final int[] nodesByType;
  // By type: where its nodes start in the batch's list, and in the graph's.
  private final long[] starts;
  private final long[] offsetsByType;

  // Written so that the loads in prefetchPlaces() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private int sink;

  TypeSplitter(BatchRecipe recipe, EdgeLists lists) {
    this.recipe = recipe;
    this.lists = lists;
    firstList = recipe.plan.firstList;
    endList = recipe.plan.endList;
    types = recipe.plan.types;
    layout = recipe.layout;
    lanes = recipe.plan.hops.segmentsPerNode;
    wideIds = recipe.idType() == DType.INT64;
    nodesByType = new int[types.nodeTypes()];
    starts = new long[types.nodeTypes()];
    offsetsByType = new long[types.nodeTypes()];
    Arrays.setAll(offsetsByType, types::offset);
  }

  void split(HostBatch batch) {
    placeNodes(batch);
    copyNodes(batch);
    copySeeds(batch);
    if (recipe.plan.splitsEdges) {
      countBlocks(batch);
      for (int list = firstList; list < endList; list++) {
        copyEdges(batch, list);
      }
    }
  }

  private void placeNodes(HostBatch batch) {
    long[] counts = batch.counts;
    long nodes = batch.nodes();
    long allTypes = nodeTypes.reserve(4 * counts[BatchCountLayout.NODES], 0);
    long allPlaces = places.reserve(4 * counts[BatchCountLayout.NODES], 0);
    findTypes(nodes, (int) counts[BatchCountLayout.NODES], allTypes);
    Arrays.fill(nodesByType, 0);
    for (int stage = 0; stage <= recipe.hops(); stage++) {
      countByType(
          allTypes,
          stage == 0 ? 0 : batch.nodeCounts[stage - 1],
          batch.nodeCounts[stage],
          allPlaces);
      for (int type = 0; stage < endList && type < nodesByType.length; type++) {
        counts[layout.nodeCount(stage, type)] = nodesByType[type];
      }
    }
    for (int type = 0; type < nodesByType.length; type++) {
      starts[type] = counts[layout.nodeStart(type)];
      counts[layout.nodeStart(type + 1)] = starts[type] + nodesByType[type];
    }
  }

  // A loop of its own, since the counters' loads would wait for each type to be known.
  private void findTypes(long nodes, int count, long out) {
    for (int position = 0; position < count; position++) {
      Memory.putInt(out, position, types.typeOf(Memory.getIndex(nodes, position, wideIds)));
    }
  }

  private void countByType(long allTypes, int from, int to, long out) {
    int[] next = nodesByType;
    for (int position = from; position < to; position++) {
      Memory.putInt(out, position, next[Memory.getInt(allTypes, position)]++);
    }
  }

  private int typeOf(long position) {
    return Memory.getInt(nodeTypes.address(), position);
  }

  private int placeOf(long position) {
    return Memory.getInt(places.address(), position);
  }

  private void copyNodes(HostBatch batch) {
    int count = batch.nodeCounts[recipe.hops()];
    long nodes = batch.nodes();
    long rows = batch.reserve(BatchArray.TYPED_NODES, count, 0);
    long times = batch.reserve(BatchArray.TYPED_NODE_TIMES, count, 0);
    long seeds = batch.reserve(BatchArray.TYPED_NODE_SEEDS, count, 0);
    copyRows(nodes, count, rows);
    boolean disjoint = batch.has(BatchArray.TYPED_NODE_SEEDS);
    boolean timed = batch.has(BatchArray.TYPED_NODE_TIMES);
    for (int position = 0; (timed || disjoint) && position < count; position++) {
      long at = starts[typeOf(position)] + placeOf(position);
      if (timed) {
        Memory.putLong(times, at, Memory.getLong(batch.address(BatchArray.NODE_TIMES), position));
      }
      if (disjoint) {
        Memory.putInt(seeds, at, Memory.getInt(batch.address(BatchArray.NODE_SEEDS), position));
      }
    }
  }

  private void copyRows(long nodes, int count, long rows) {
    long allTypes = nodeTypes.address();
    long allPlaces = places.address();
    long[] first = starts;
    long[] offsets = offsetsByType;
    boolean wide = wideIds;
    for (int position = 0; position < count; position++) {
      int type = Memory.getInt(allTypes, position);
      long row = Memory.getIndex(nodes, position, wide) - offsets[type];
      Memory.putIndex(rows, first[type] + Memory.getInt(allPlaces, position), wide, row);
    }
  }

  private void copySeeds(HostBatch batch) {
    long count = batch.keys.seedCount * recipe.plan.seeds.nodesPerSeed();
    long rows = batch.reserve(BatchArray.TYPED_SEEDS, count, 0);
    long positions = batch.reserve(BatchArray.TYPED_SEED_POSITIONS, count, 0);
    for (long i = 0; i < count; i++) {
      int position = Memory.getInt(batch.address(BatchArray.SEED_POSITIONS), i);
      long node = Memory.getIndex(batch.nodes(), position, wideIds);
      Memory.putIndex(rows, i, wideIds, node - types.offset(typeOf(position)));
      Memory.putInt(positions, i, placeOf(position));
    }
  }

  /** Writes every block's offsets, and where its edges go. */
  private void countBlocks(HostBatch batch) {
    long[] counts = batch.counts;
    for (int type = 0; type < nodesByType.length; type++) {
      for (int list = firstList; list < endList; list++) {
        int word = layout.columnStart(type, list);
        counts[word + 1] = counts[word] + counts[layout.nodeCount(list, type)] + 1;
      }
    }
    long laneLength = counts[layout.laneLength()];
    long columns = HopSize.checkedCount(lanes * laneLength, "pairs of a node and an edge type");
    long indptr = batch.reserve(BatchArray.BLOCK_INDPTR, columns, 0);
    Memory.fill(indptr, Integer.BYTES * columns, (byte) 0);
    for (int list = firstList; list < endList; list++) {
      long offsets = lists.offsets(batch, list);
      for (int segment = 0; segment < lists.segmentsOf(batch.nodeCounts[list]); segment++) {
        int edges = Memory.getInt(offsets, segment + 1L) - Memory.getInt(offsets, segment);
        if (edges > 0) {
          Memory.putInt(indptr, columnOf(batch, list, segment) + 1, edges);
        }
      }
    }
    // The blocks lie in this order, each with its nodes' counts after a zero.
    long column = 0;
    for (int lane = 0; lane < lanes; lane++) {
      for (int type = 0; type < nodesByType.length; type++) {
        for (int list = firstList; list < endList; list++) {
          int sum = 0;
          for (long end = column + counts[layout.nodeCount(list, type)]; column <= end; column++) {
            sum += Memory.getInt(indptr, column);
            Memory.putInt(indptr, column, sum);
          }
          counts[layout.blockStart(lane, type, list) + 1] = sum;
        }
      }
    }
    for (int word = layout.blockStart(0, 0, firstList);
        word < layout.blockStart(lanes, 0, firstList);
        word++) {
      counts[word + 1] += counts[word];
    }
    batch.reserve(BatchArray.BLOCK_INDICES, counts[BatchCountLayout.EDGES], 0);
    batch.reserve(BatchArray.BLOCK_VISIT_COUNTS, counts[BatchCountLayout.EDGES], 0);
    batch.reserve(BatchArray.BLOCK_EDGE_IDS, counts[BatchCountLayout.EDGES], 0);
  }

  /** Where a segment's offset is among those of all blocks. */
  private long columnOf(HostBatch batch, int list, int segment) {
    int position = lists.position(segment);
    return lists.lane(segment) * batch.count(layout.laneLength())
        + batch.count(layout.columnStart(typeOf(position), list))
        + placeOf(position);
  }

  private void copyEdges(HostBatch batch, int list) {
    long offsets = lists.offsets(batch, list);
    long sources = batch.indices(list);
    long indptr = batch.address(BatchArray.BLOCK_INDPTR);
    long indices = batch.address(BatchArray.BLOCK_INDICES);
    long idBytes = BatchArray.BLOCK_EDGE_IDS.elementBytes(recipe);
    boolean hasVisits = batch.has(BatchArray.VISIT_COUNTS);
    long earlier = 0;
    for (int before = firstList; before < list; before++) {
      earlier += batch.edgeCounts[before];
    }
    long ids = batch.address(BatchArray.EDGE_IDS) + idBytes * earlier;
    int count = batch.edgeCounts[list];
    for (int segment = 0, edge = 0, loaded = 0; edge < count; segment++) {
      int end = Memory.getInt(offsets, segment + 1L);
      if (edge == end) {
        continue;
      }
      if (end > loaded) {
        loaded = (int) Math.min(count, (long) end + PREFETCH_EDGES);
        prefetchPlaces(sources, edge, loaded);
      }
      long at =
          batch.count(layout.blockStart(lists.lane(segment), typeOf(lists.position(segment)), list))
              + Memory.getInt(indptr, columnOf(batch, list, segment));
      copyPlaces(sources + 4L * edge, end - edge, indices + 4 * at);
      if (hasVisits) {
        long visits = batch.address(BatchArray.VISIT_COUNTS) + 4 * (earlier + edge);
        Memory.copy(
            visits, batch.address(BatchArray.BLOCK_VISIT_COUNTS) + 4 * at, 4L * (end - edge));
      }
      if (idBytes != 0) {
        long target = batch.address(BatchArray.BLOCK_EDGE_IDS) + idBytes * at;
        Memory.copy(ids + idBytes * edge, target, idBytes * (end - edge));
      }
      edge = end;
    }
  }

  // A loop with no stores takes the cache misses, many at a time.
  private void prefetchPlaces(long sources, int from, int to) {
    long allPlaces = places.address();
    int sum = 0;
    for (int edge = from; edge < to; edge++) {
      sum += Memory.getInt(allPlaces, Memory.getInt(sources, edge));
    }
    sink = sum;
  }

  private void copyPlaces(long sources, int count, long out) {
    long allPlaces = places.address();
    for (long at = 0, end = 4L * count; at < end; at += 4) {
      Memory.putInt(out + at, 0, Memory.getInt(allPlaces, Memory.getInt(sources + at, 0)));
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
