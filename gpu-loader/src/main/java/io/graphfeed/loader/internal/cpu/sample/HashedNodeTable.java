package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * A node table with open addressing, sized by the batch rather than the graph. A cell is an id plus
 * one, where zero is empty, and then that node's position.
 */
final class HashedNodeTable implements NodeTable.Searchable {
  private static final int CELL_BYTES = 16;

  private final boolean wideIds;
  private final HostBuffer cells = new HostBuffer(CELL_BYTES);
  private long mask;
  private int size;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  HashedNodeTable(boolean wideIds) {
    this.wideIds = wideIds;
  }

  @Override
  public void clear() {
    Memory.fill(cells.address(), (mask + 1) * CELL_BYTES, (byte) 0);
    size = 0;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void number(long ids, int count, long nodes, long positions) {
    long wanted = 3 * ((long) size + count) / 2;
    if (wanted > mask) {
      grow(wanted, nodes);
    }
    prefetch(ids, count);
    for (int i = 0; i < count; i++) {
      long id = Memory.getLong(ids, i);
      int position = insert(id, size);
      if (position == size) {
        Memory.putIndex(nodes, size++, wideIds, id);
      }
      Memory.putInt(positions, i, position);
    }
  }

  // Probing branches on what it loads, so the cells are first fetched by a loop that does not.
  private void prefetch(long ids, int count) {
    long table = cells.address();
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.getLong(table, 2 * home(Memory.getLong(ids, i)));
    }
    sink = sum;
  }

  private long home(long id) {
    return Hash.at(0, id) & mask;
  }

  /** The address of the cell that has the id, or else of an empty one. */
  private long cellOf(long id) {
    for (long cell = home(id); ; cell = (cell + 1) & mask) {
      long address = cells.address() + CELL_BYTES * cell;
      long found = Memory.getLong(address, 0);
      if (found == id + 1 || found == 0) {
        return address;
      }
    }
  }

  @Override
  public int find(long id) {
    long cell = cellOf(id);
    return Memory.getLong(cell, 0) == 0 ? -1 : (int) Memory.getLong(cell, 1);
  }

  private int insert(long id, int positionIfNew) {
    long cell = cellOf(id);
    if (Memory.getLong(cell, 0) != 0) {
      return (int) Memory.getLong(cell, 1);
    }
    Memory.putLong(cell, 0, id + 1);
    Memory.putLong(cell, 1, positionIfNew);
    return positionIfNew;
  }

  private void grow(long wanted, long nodes) {
    int kept = size;
    mask = (1L << Sizes.bitsFor(wanted)) - 1;
    cells.reserve((mask + 1) * CELL_BYTES, 0);
    clear();
    for (; size < kept; size++) {
      insert(Memory.getIndex(nodes, size, wideIds), size);
    }
  }

  @Override
  public void close() {
    cells.close();
  }
}
