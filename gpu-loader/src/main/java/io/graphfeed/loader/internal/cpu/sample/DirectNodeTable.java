package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;

/**
 * A node table with a cell per node of the graph, which holds its position plus a base. Raising the
 * base past every stored value empties the table without touching it.
 */
final class DirectNodeTable implements NodeTable.Searchable {
  private final HostBuffer cells;
  private final int maxBase;
  private int base = 1;
  private int size;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private int sink;

  DirectNodeTable(long nodes) {
    this(nodes, (int) (Integer.MAX_VALUE - 2 * nodes));
  }

  DirectNodeTable(long nodes, int maxBase) {
    this.cells = new HostBuffer(4 * nodes);
    this.maxBase = maxBase;
  }

  @Override
  public void clear() {
    base += size;
    size = 0;
    if (base > maxBase) {
      Memory.fill(cells.address(), cells.capacity(), (byte) 0);
      base = 1;
    }
  }

  @Override
  public int size() {
    return size;
  }

  // Branch-free, because whether an id is new cannot be predicted.
  @Override
  public void number(long ids, int count, long nodes, long positions) {
    long table = cells.address();
    prefetch(table, ids, count);
    int next = size;
    for (int i = 0; i < count; i++) {
      long id = Memory.getLong(ids, i);
      int known = Memory.getInt(table, id) - base;
      int allOnesIfNew = known >> 31;
      int position = (known & ~allOnesIfNew) | (next & allOnesIfNew);
      Memory.putInt(table, id, base + position);
      Memory.putInt(positions, i, position);
      Memory.putInt(nodes, next, (int) id);
      next -= allOnesIfNew;
    }
    size = next;
  }

  @Override
  public int find(long id) {
    return Memory.getInt(cells.address(), id) - base;
  }

  // Loads wait behind stores that might alias them, so a loop with no stores takes the misses.
  private void prefetch(long table, long ids, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.getInt(table, Memory.getLong(ids, i));
    }
    sink = sum;
  }

  @Override
  public void close() {
    cells.close();
  }
}
