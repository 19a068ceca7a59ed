package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.seeds.SeedPlan;

/**
 * Compaction into a batch's node list. In temporal sampling the table's keys are <i>stamped</i>:
 * above the node's bits is the place of a seed that has the entry's time.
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

  /** Starts a batch with the nodes of its seeds, whose list of int64 it may change. */
  void start(HostBatch out, long ids, int count) {
    table.clear();
    unpacked = 0;
    if (timed) {
      stampSeeds(out, ids);
    }
    expect(out, count);
    number(ids, count, out.reserve(BatchArray.SEED_POSITIONS, count, 0));
    finishStage(out, 0);
  }

  private void stampSeeds(HostBatch out, long ids) {
    int seeds = out.ticket().seedCount;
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
      long stamp = (Memory.getInt(cells, cell) - 1L) << nodeBits;
      stamp(ids, (long) seed * plan.width, plan.width, stamp);
      stamp(ids, (long) seeds * plan.width + (long) seed * plan.negatives, plan.negatives, stamp);
    }
  }

  private static void stamp(long ids, long first, int count, long stamp) {
    for (long i = first; i < first + count; i++) {
      Memory.putLong(ids, i, Memory.getLong(ids, i) | stamp);
    }
  }

  /** Gives these ids the time of an entry. */
  void stampLike(int entry, long ids, long first, int count) {
    stamp(ids, first, count, Memory.getLong(list, entry) >>> nodeBits << nodeBits);
  }

  /** Makes room for a stage with this many items. It may move the batch's node list. */
  void expect(HostBatch out, int items) {
    long most = (long) table.size() + items;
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
    int size = BatchRecipe.checkedCount(table.size(), "nodes");
    out.nodeCounts[stage] = size;
    if (timed) {
      long nodes = out.reserve(BatchArray.NODES, size, unpacked);
      long times = out.reserve(BatchArray.NODE_TIMES, size, unpacked);
      long seedTimes = out.address(BatchArray.SEED_TIMES);
      for (int entry = unpacked; entry < size; entry++) {
        long key = Memory.getLong(list, entry);
        Memory.putIndex(nodes, entry, wideIds, key & ((1L << nodeBits) - 1));
        Memory.putLong(times, entry, Memory.getLong(seedTimes, key >>> nodeBits));
      }
      unpacked = size;
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
