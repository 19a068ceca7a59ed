package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.seeds.SeedPlan;

/**
 * Builds a batch's list of distinct nodes, and gives each id its position there. In temporal
 * sampling a node is listed once for each time, so its key has a <i>time id</i> above the node's
 * bits: the index of a seed with that time.
 */
final class NodeCompactor implements AutoCloseable {
  private final BatchRecipe recipe;
  private final boolean timed;
  private final boolean wideIds;
  private final int nodeBits;
  private final Scope scope = new Scope();
  private final NodeTable table;
  private final HostBuffer keys = scope.own(new HostBuffer(0));

  // Open addressing by time: a seed's place plus one, or zero.
  private final HostBuffer seedsByTime = scope.own(new HostBuffer(0));
  private long list;
  private int unpacked;

  NodeCompactor(BatchRecipe recipe) {
    this.recipe = recipe;
    timed = recipe.plan.time.temporal();
    wideIds = recipe.idType() == DType.INT64;
    nodeBits = recipe.plan.nodeBits();
    table = scope.own(NodeTable.forGraph(recipe.dataset().nodeCount(), wideIds || timed));
  }

  /** Starts a batch with its seeds' nodes, a list of int64 that it may overwrite. */
  void start(HostBatch out, long ids, int count) {
    table.clear();
    unpacked = 0;
    if (timed) {
      assignTimeIds(out, ids);
    }
    expect(out, count);
    number(ids, count, out.reserve(BatchArray.SEED_POSITIONS, count, 0));
    finishStage(out, 0);
  }

  private void assignTimeIds(HostBatch out, long ids) {
    int seeds = out.keys.seedCount;
    SeedPlan plan = recipe.plan.seeds;
    long times = out.address(BatchArray.SEED_TIMES);
    long mask = (1L << Sizes.bitsFor(2L * seeds)) - 1;
    long cells = seedsByTime.reserve(4 * (mask + 1), 0);
    Memory.fill(cells, 4 * (mask + 1), (byte) 0);
    for (int seed = 0; seed < seeds; seed++) {
      long time = Memory.getLong(times, seed);
      long cell = Hash.at(0, time) & mask;
      while (Memory.getInt(cells, cell) != 0
          && Memory.getLong(times, Memory.getInt(cells, cell) - 1L) != time) {
        cell = (cell + 1) & mask;
      }
      if (Memory.getInt(cells, cell) == 0) {
        Memory.putInt(cells, cell, seed + 1);
      }
      long timeBits = (Memory.getInt(cells, cell) - 1L) << nodeBits;
      addTime(ids, (long) seed * plan.width, plan.width, timeBits);
      addTime(
          ids, (long) seeds * plan.width + (long) seed * plan.negatives, plan.negatives, timeBits);
    }
  }

  private static void addTime(long ids, long first, int count, long timeBits) {
    for (long i = first; i < first + count; i++) {
      Memory.putLong(ids, i, Memory.getLong(ids, i) | timeBits);
    }
  }

  /** Gives these ids the time of the node at a position. */
  void copyTime(int position, long ids, long first, int count) {
    addTime(ids, first, count, Memory.getLong(list, position) >>> nodeBits << nodeBits);
  }

  /** Makes room for a stage with this many ids. It may move the batch's node list. */
  void expect(HostBatch out, int ids) {
    long most = (long) table.size() + ids;
    list =
        timed
            ? keys.reserve(8 * (most + 1), 8L * table.size())
            : out.reserve(
                BatchArray.NODES, Math.min(recipe.dataset().nodeCount(), most) + 1, table.size());
  }

  /** Writes the int32 position of each int64 id. */
  void number(long ids, int count, long positions) {
    table.number(ids, count, list, positions);
  }

  void finishStage(HostBatch out, int stage) {
    int size = HopSize.checkedCount(table.size(), "nodes");
    out.nodeCounts[stage] = size;
    if (timed) {
      long nodes = out.reserve(BatchArray.NODES, size, unpacked);
      long times = out.reserve(BatchArray.NODE_TIMES, size, unpacked);
      long seedTimes = out.address(BatchArray.SEED_TIMES);
      for (int position = unpacked; position < size; position++) {
        long key = Memory.getLong(list, position);
        Memory.putIndex(nodes, position, wideIds, key & ((1L << nodeBits) - 1));
        Memory.putLong(times, position, Memory.getLong(seedTimes, key >>> nodeBits));
      }
      unpacked = size;
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
