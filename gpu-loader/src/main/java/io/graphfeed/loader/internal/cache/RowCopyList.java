package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;

/** A reusable list of rows to copy: each one's int64 index in a source, and int32 in a target. */
public final class RowCopyList implements AutoCloseable {
  private final HostBuffer from = new HostBuffer(0);
  private final HostBuffer to = new HostBuffer(0);
  private int count;

  /** Empties it, with room for this many. */
  public RowCopyList reset(int most) {
    from.reserve((long) Long.BYTES * most, 0);
    to.reserve((long) Integer.BYTES * most, 0);
    count = 0;
    return this;
  }

  /** Lists the rows, each going to its place among them. */
  public RowCopyList of(RowList rows) {
    reset(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      add(rows.row(i), i);
    }
    return this;
  }

  public void add(long source, int target) {
    Memory.putLong(from.address(), count, source);
    Memory.putInt(to.address(), count++, target);
  }

  public int count() {
    return count;
  }

  public long from() {
    return from.address();
  }

  public long to() {
    return to.address();
  }

  @Override
  public void close() {
    from.close();
    to.close();
  }
}
