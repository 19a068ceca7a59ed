package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.memory.Memory;
import java.util.concurrent.atomic.AtomicLong;

/** A reusable view of one batch's distinct rows. It does not own them. */
public final class RowList {
  private static final AtomicLong LAST_SERIAL = new AtomicLong();

  /** Stands for the loader, among those that share a cache. */
  final Object reader;

  /** Rises in the order in which the reader's batches are fetched. */
  long serial;

  private long address;
  private boolean wide;
  private int count;

  public RowList(Object reader) {
    this.reader = reader;
  }

  /** Makes this the reader's newest batch. */
  public void renew() {
    serial = LAST_SERIAL.incrementAndGet();
  }

  /** The rows are int64 if {@code wide}, and otherwise int32. */
  public RowList view(long address, boolean wide, int count) {
    this.address = address;
    this.wide = wide;
    this.count = count;
    return this;
  }

  public int count() {
    return count;
  }

  public long row(int index) {
    return Memory.getIndex(address, index, wide);
  }
}
