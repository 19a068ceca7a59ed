package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.sample.HopPlan;
import java.util.Arrays;

/**
 * A node table for disjoint sampling, whose ids and list are keys with a subgraph's tag. The ids of
 * one subgraph come together, so it holds one subgraph at a time, and stays in the processor's
 * cache. Each <i>visit</i> to a subgraph starts by loading the entries that earlier visits added.
 */
final class SubgraphNodeTable implements NodeTable {
  // Where each hop starts from all nodes so far, it visits a subgraph twice as often as the last.
  private static final int MOST_HOPS_FROM_ALL = 4;
  private static final int NONE = -1;

  // A visit starts with at most a quarter of its cells in use, and another begins at half.
  private static final int CELLS_PER_ENTRY = 4;

  private final int nodeBits;

  // A cell is an int64: a node above its position plus one, or zero.
  private final HostBuffer cells = new HostBuffer(0);
  private int cellBits;

  // Per visit, its first new position and the subgraph's previous visit. Per tag, its last visit.
  private int[] firsts = new int[1];
  private int[] previous = new int[1];
  private int[] lastVisits = {};
  private int visits;
  private int tag = NONE;
  private int loaded;
  private int size;

  SubgraphNodeTable(int nodeBits) {
    this.nodeBits = nodeBits;
  }

  static boolean suits(HopPlan plan) {
    return plan.options.disjoint
        && plan.dataset.nodeCount() <= Integer.MAX_VALUE
        && (plan.fromNewNodes() || plan.count() <= MOST_HOPS_FROM_ALL);
  }

  @Override
  public void clear() {
    Arrays.fill(lastVisits, NONE);
    tag = NONE;
    visits = 0;
    size = 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void number(long ids, int count, long nodes, long positions) {
    for (int from = 0, to; from < count; from = to) {
      long own = Memory.getLong(ids, from) >>> nodeBits;
      for (to = from + 1; to < count && Memory.getLong(ids, to) >>> nodeBits == own; ) {
        to++;
      }
      if (own != tag || !fits((long) loaded + size - firsts[visits - 1] + to - from)) {
        visit((int) own, to - from, nodes);
      }
      numberOwn(ids, from, to, nodes, positions);
    }
  }

  private void numberOwn(long ids, int from, int to, long nodes, long positions) {
    int next = size;
    for (int i = from; i < to; i++) {
      long key = Memory.getLong(ids, i);
      int position = insert(key, next);
      Memory.putInt(positions, i, position);
      Memory.putLong(nodes, next, key);
      next += (int) Branchless.oneIfLess(next - 1, position);
    }
    size = next;
  }

  private boolean fits(long entries) {
    return 2 * entries <= 1L << cellBits;
  }

  /** Empties the cells, and loads a subgraph with room for this many more entries. */
  private void visit(int subgraph, int more, long nodes) {
    record(subgraph);
    loaded = 0;
    for (int visit = previous[visits - 1]; visit != NONE; visit = previous[visit]) {
      loaded += firsts[visit + 1] - firsts[visit];
    }
    cellBits = Sizes.bitsFor(CELLS_PER_ENTRY * ((long) loaded + more));
    long bytes = (long) Long.BYTES << cellBits;
    Memory.fill(cells.reserve(bytes, 0), bytes, (byte) 0);
    for (int visit = previous[visits - 1]; visit != NONE; visit = previous[visit]) {
      for (int position = firsts[visit]; position < firsts[visit + 1]; position++) {
        insert(Memory.getLong(nodes, position), position);
      }
    }
  }

  private void record(int subgraph) {
    if (subgraph >= lastVisits.length) {
      int known = lastVisits.length;
      lastVisits = Arrays.copyOf(lastVisits, 2 * subgraph + 1);
      Arrays.fill(lastVisits, known, lastVisits.length, NONE);
    }
    if (visits == firsts.length) {
      firsts = Arrays.copyOf(firsts, 2 * visits);
      previous = Arrays.copyOf(previous, 2 * visits);
    }
    firsts[visits] = size;
    previous[visits] = lastVisits[subgraph];
    lastVisits[subgraph] = visits++;
    tag = subgraph;
  }

  // Whether a key is new cannot be predicted, so only a collision branches.
  private int insert(long key, int positionIfNew) {
    long table = cells.address();
    long mask = (1L << cellBits) - 1;
    long node = key & ((1L << nodeBits) - 1);
    for (long cell = (node * 0x9E3779B97F4A7C15L) >>> -cellBits; ; cell = (cell + 1) & mask) {
      long found = Memory.getLong(table, cell);
      long allOnesIfEmpty = (found - 1) >> 63;
      long value = found | (((node << Integer.SIZE) | (positionIfNew + 1L)) & allOnesIfEmpty);
      if (value >>> Integer.SIZE == node) {
        Memory.putLong(table, cell, value);
        return (int) value - 1;
      }
    }
  }

  @Override
  public void close() {
    cells.close();
  }
}
