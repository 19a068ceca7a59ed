package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.seeds.SeedPlan;

/**
 * Builds a batch's list of distinct entries, and gives each id its position there. Where a node can
 * be listed several times, its key has a {@linkplain BatchPlan#subgraphBits tag} above the node's
 * bits.
 */
final class NodeCompactor implements AutoCloseable {
  private final BatchRecipe recipe;
  private final boolean tagged;
  private final boolean disjoint;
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
    tagged = recipe.plan.hops.repeatsNodes();
    disjoint = recipe.plan.hops.options.disjoint;
    wideIds = recipe.idType() == DType.INT64;
    nodeBits = recipe.plan.nodeBits();
    table =
        scope.own(
            SubgraphNodeTable.suits(recipe.plan.hops)
                ? new SubgraphNodeTable(nodeBits)
                : NodeTable.forGraph(recipe.dataset().nodeCount(), wideIds || tagged));
  }

  /** Starts a batch with its seeds' nodes, a list of int64 that it may overwrite. */
  void start(HostBatch out, long ids, int count) {
    table.clear();
    unpacked = 0;
    if (disjoint) {
      tagBySubgraph(out.keys.seedCount, ids);
    } else if (tagged) {
      tagByTime(out, ids);
    }
    expect(out, count);
    number(ids, count, out.reserve(BatchArray.SEED_POSITIONS, count, 0));
    finishStage(out, 0);
  }

  private void tagBySubgraph(int seeds, long ids) {
    SeedPlan plan = recipe.plan.seeds;
    for (long seed = 0; seed < seeds; seed++) {
      long tag = seed << recipe.plan.subgraphBits();
      for (int end = 0; end < plan.width; end++) {
        addTag(ids, seed * plan.width + end, 1, tag++ << nodeBits);
      }
      for (int j = 0; j < plan.negatives; j++) {
        addTag(ids, (long) seeds * plan.width + seed * plan.negatives + j, 1, tag++ << nodeBits);
      }
    }
  }

  private void tagByTime(HostBatch out, long ids) {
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
      long tagBits = (Memory.getInt(cells, cell) - 1L) << nodeBits;
      addTag(ids, (long) seed * plan.width, plan.width, tagBits);
      addTag(
          ids, (long) seeds * plan.width + (long) seed * plan.negatives, plan.negatives, tagBits);
    }
  }

  private static void addTag(long ids, long first, int count, long tagBits) {
    for (long i = first; i < first + count; i++) {
      Memory.putLong(ids, i, Memory.getLong(ids, i) | tagBits);
    }
  }

  /** Gives these ids the tag of the node at a position. */
  void copyTag(int position, long ids, long first, int count) {
    addTag(ids, first, count, Memory.getLong(list, position) >>> nodeBits << nodeBits);
  }

  /** Makes room for a stage with this many ids. It may move the batch's node list. */
  void expect(HostBatch out, int ids) {
    long most = (long) table.size() + ids;
    list =
        tagged
            ? keys.reserve(8 * (most + 1), 8L * table.size())
            : out.reserve(
                BatchArray.NODES, Math.min(recipe.dataset().nodeCount(), most) + 1, table.size());
  }

  /** Writes the int32 position of each int64 id. */
  void number(long ids, int count, long positions) {
    table.number(ids, count, list, positions);
  }

  /** Where no node is repeated: the table that finds a node's position. */
  NodeTable.Searchable positions() {
    return (NodeTable.Searchable) table;
  }

  void finishStage(HostBatch out, int stage) {
    int size = HopSize.checkedCount(table.size(), "nodes");
    out.nodeCounts[stage] = size;
    if (tagged) {
      unpack(out, size);
    }
  }

  private void unpack(HostBatch out, int size) {
    long nodes = out.reserve(BatchArray.NODES, size, unpacked);
    long times = out.reserve(BatchArray.NODE_TIMES, size, unpacked);
    long seeds = out.reserve(BatchArray.NODE_SEEDS, size, unpacked);
    boolean timed = out.has(BatchArray.NODE_TIMES);
    long nodeMask = (1L << nodeBits) - 1;
    long tag = -1;
    int seed = 0;
    long time = 0;
    for (int position = unpacked; position < size; position++) {
      long key = Memory.getLong(list, position);
      if (key >>> nodeBits != tag) {
        tag = key >>> nodeBits;
        seed = (int) (tag >>> recipe.plan.subgraphBits());
        time = timed ? Memory.getLong(out.address(BatchArray.SEED_TIMES), seed) : 0;
      }
      Memory.putIndex(nodes, position, wideIds, key & nodeMask);
      if (timed) {
        Memory.putLong(times, position, time);
      }
      if (disjoint) {
        Memory.putInt(seeds, position, seed);
      }
    }
    unpacked = size;
  }

  @Override
  public void close() {
    scope.close();
  }
}
