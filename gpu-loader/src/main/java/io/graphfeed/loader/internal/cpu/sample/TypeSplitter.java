package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.Segments;
import java.util.Arrays;

/** A batch's last stage: copies its nodes and edges into lists by type, keeping their order. */
final class TypeSplitter implements AutoCloseable {
  private final BatchRecipe recipe;
  private final GraphTypes types;
  private final BatchCountLayout words;
  private final HopSampler hops;
  private final Segments segments;
  private final int lanes;
  private final boolean wideIds;
  private final Scope scope = new Scope();

  // Per entry: its type, and its position among the nodes of that type.
  private final HostBuffer entryTypes = scope.own(new HostBuffer(0));
  private final HostBuffer places = scope.own(new HostBuffer(0));
  private final int[] counts;

  TypeSplitter(BatchRecipe recipe, HopSampler hops) {
    this.recipe = recipe;
    this.hops = hops;
    segments = hops.segments;
    types = recipe.plan.types;
    words = recipe.tally;
    lanes = recipe.plan.hops.lanes;
    wideIds = recipe.idType() == DType.INT64;
    counts = new int[types.nodeTypes()];
  }

  void split(HostBatch batch) {
    placeNodes(batch);
    copyNodes(batch);
    copySeeds(batch);
    if (recipe.plan.splitsEdges) {
      countBlocks(batch);
      for (int hop = 0; hop < recipe.hops(); hop++) {
        copyEdges(batch, hop);
      }
    }
  }

  private void placeNodes(HostBatch batch) {
    long[] tally = batch.tally();
    long nodes = batch.nodes();
    long allTypes = entryTypes.reserve(4 * tally[BatchCountLayout.NODES], 0);
    long allPlaces = places.reserve(4 * tally[BatchCountLayout.NODES], 0);
    Arrays.fill(counts, 0);
    for (int stage = 0, entry = 0; stage <= recipe.hops(); stage++) {
      for (int end = batch.nodeCounts[stage]; entry < end; entry++) {
        int type = types.typeOf(Memory.getIndex(nodes, entry, wideIds));
        Memory.putInt(allTypes, entry, type);
        Memory.putInt(allPlaces, entry, counts[type]++);
      }
      for (int type = 0; stage < recipe.hops() && type < counts.length; type++) {
        tally[words.nodeCount(stage, type)] = counts[type];
      }
    }
    for (int type = 0; type < counts.length; type++) {
      tally[words.nodeStart(type + 1)] = tally[words.nodeStart(type)] + counts[type];
    }
  }

  private int typeOf(long entry) {
    return Memory.getInt(entryTypes.address(), entry);
  }

  private int placeOf(long entry) {
    return Memory.getInt(places.address(), entry);
  }

  private void copyNodes(HostBatch batch) {
    int count = batch.nodeCounts[recipe.hops()];
    long nodes = batch.nodes();
    long rows = batch.reserve(BatchArray.TYPED_NODES, count, 0);
    long times = batch.reserve(BatchArray.TYPED_NODE_TIMES, count, 0);
    boolean timed = batch.has(BatchArray.TYPED_NODE_TIMES);
    for (int entry = 0; entry < count; entry++) {
      int type = typeOf(entry);
      long at = batch.count(words.nodeStart(type)) + placeOf(entry);
      Memory.putIndex(
          rows, at, wideIds, Memory.getIndex(nodes, entry, wideIds) - types.offset(type));
      if (timed) {
        Memory.putLong(times, at, Memory.getLong(batch.address(BatchArray.NODE_TIMES), entry));
      }
    }
  }

  private void copySeeds(HostBatch batch) {
    long count = batch.ticket().seedCount * recipe.plan.seeds.nodesPerSeed();
    long rows = batch.reserve(BatchArray.TYPED_SEEDS, count, 0);
    long positions = batch.reserve(BatchArray.TYPED_SEED_POSITIONS, count, 0);
    for (long i = 0; i < count; i++) {
      int entry = Memory.getInt(batch.address(BatchArray.SEED_POSITIONS), i);
      long node = Memory.getIndex(batch.nodes(), entry, wideIds);
      Memory.putIndex(rows, i, wideIds, node - types.offset(typeOf(entry)));
      Memory.putInt(positions, i, placeOf(entry));
    }
  }

  /** Writes every block's offsets, and where its edges go. */
  private void countBlocks(HostBatch batch) {
    long[] tally = batch.tally();
    for (int type = 0; type < counts.length; type++) {
      for (int hop = 0; hop < recipe.hops(); hop++) {
        int word = words.columnStart(type, hop);
        tally[word + 1] = tally[word] + tally[words.nodeCount(hop, type)] + 1;
      }
    }
    long laneLength = tally[words.laneLength()];
    long columns = BatchRecipe.checkedCount(lanes * laneLength, "pairs of a node and an edge type");
    long indptr = batch.reserve(BatchArray.BLOCK_INDPTR, columns, 0);
    Memory.fill(indptr, Integer.BYTES * columns, (byte) 0);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      long offsets = hops.offsets(batch, hop);
      for (int segment = 0; segment < segments.first(batch.nodeCounts[hop]); segment++) {
        int edges = Memory.getInt(offsets, segment + 1L) - Memory.getInt(offsets, segment);
        if (edges > 0) {
          Memory.putInt(indptr, columnOf(batch, hop, segment) + 1, edges);
        }
      }
    }
    // The blocks lie in this order, each with its nodes' counts after a zero.
    long column = 0;
    for (int lane = 0; lane < lanes; lane++) {
      for (int type = 0; type < counts.length; type++) {
        for (int hop = 0; hop < recipe.hops(); hop++) {
          int sum = 0;
          for (long end = column + tally[words.nodeCount(hop, type)]; column <= end; column++) {
            sum += Memory.getInt(indptr, column);
            Memory.putInt(indptr, column, sum);
          }
          tally[words.blockStart(lane, type, hop) + 1] = sum;
        }
      }
    }
    for (int word = words.blockStart(0, 0, 0); word < words.blockStart(lanes, 0, 0); word++) {
      tally[word + 1] += tally[word];
    }
    batch.reserve(BatchArray.BLOCK_INDICES, tally[BatchCountLayout.EDGES], 0);
    batch.reserve(BatchArray.BLOCK_EDGE_IDS, tally[BatchCountLayout.EDGES], 0);
  }

  /** Where a segment's offset is among those of all blocks. */
  private long columnOf(HostBatch batch, int hop, int segment) {
    int entry = segments.entry(segment);
    return types.lane(segments.type(segment)) * batch.count(words.laneLength())
        + batch.count(words.columnStart(typeOf(entry), hop))
        + placeOf(entry);
  }

  private void copyEdges(HostBatch batch, int hop) {
    long offsets = hops.offsets(batch, hop);
    long sources = batch.indices(hop);
    long indptr = batch.address(BatchArray.BLOCK_INDPTR);
    long indices = batch.address(BatchArray.BLOCK_INDICES);
    long idBytes = BatchArray.BLOCK_EDGE_IDS.elementBytes(recipe);
    long ids = batch.address(BatchArray.EDGE_IDS);
    for (int earlier = 0; earlier < hop; earlier++) {
      ids += idBytes * batch.edgeCounts[earlier];
    }
    for (int segment = 0, edge = 0; edge < batch.edgeCounts[hop]; segment++) {
      int end = Memory.getInt(offsets, segment + 1L);
      if (edge == end) {
        continue;
      }
      long block = batch.count(words.blockStart(segments.type(segment), hop));
      for (long at = block + Memory.getInt(indptr, columnOf(batch, hop, segment));
          edge < end;
          edge++, at++) {
        Memory.putInt(indices, at, placeOf(Memory.getInt(sources, edge)));
        if (idBytes != 0) {
          long id = Memory.getIndex(ids, edge, idBytes == Long.BYTES);
          Memory.putIndex(batch.address(BatchArray.BLOCK_EDGE_IDS), at, idBytes == Long.BYTES, id);
        }
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
