package io.graphfeed.dataset.internal.disk;

import static io.graphfeed.dataset.internal.disk.DiskFile.alignDown;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.memory.SystemCalls;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.Arrays;

/**
 * Gathers rows of any {@link DiskArray}: it sorts them, merges neighbours into one request, and
 * copies from finished requests while later ones are in flight. One thread uses it at a time.
 *
 * <p>Whatever the size of a row, it holds 4 MiB of buffers, and 24 bytes per row of its largest
 * call. It allocates nothing on the heap. Once it has had several requests in flight it also holds
 * a kernel AIO context, which takes tens of milliseconds to close.
 */
public final class DiskReader implements AutoCloseable {
  static final int MAX_GAP_BYTES = 16 << 10;

  // A disk limits its requests and its bytes apart, and reaches both limits at about this size.
  private static final int BALANCED_REQUEST_BYTES = 10 << 10;
  private static final int LEAST_GAP_BYTES = 4 << 10;
  private static final int GAP_BITS = 9;

  // By a gap's size in sectors: how many there are.
  private final int[] gaps = new int[(MAX_GAP_BYTES >> GAP_BITS) + 2];

  private final Scope scope = new Scope();
  private final SortedRows sorted;
  private final ReadQueue queue;
  private boolean closed;

  // The call in progress. Requests ascend and never overlap, so a row may span several.
  private long dataOffset;
  private long rowBytes;
  private int count;
  private int firstUnrequested;
  private int firstUncopied;
  private long requestedEnd;
  private int gapBytes;

  public DiskReader() {
    this(new SystemCalls());
  }

  DiskReader(SystemCalls system) {
    sorted = scope.own(new SortedRows());
    queue = scope.orClose(() -> scope.own(new ReadQueue(system)));
  }

  /**
   * Writes row {@code rows[i]} to {@code target + places[i] * rowBytes}. If it throws, those places
   * hold anything, and the reader is still usable.
   *
   * @param rows the address of {@code count} valid int64 row numbers, in any order, repeats allowed
   * @param places the address of {@code count} int32
   * @return the bytes read from the file, with those that alignment and merging added
   * @throws io.graphfeed.dataset.DatasetException if the file changed or cannot be read
   */
  public long read(DiskArray array, long rows, long places, int count, long target) {
    return read(array, rows, places, count, target, 0);
  }

  /** The same, but a row whose place is negative goes to {@code aside + ~place * rowBytes}. */
  public long read(DiskArray array, long rows, long places, int count, long target, long aside) {
    if (closed) {
      throw new IllegalStateException("the reader is closed");
    }
    DiskFile file = array.file();
    this.dataOffset = array.stored().dataOffset();
    this.rowBytes = array.stored().rowBytes();
    this.count = rowBytes == 0 ? 0 : count;
    firstUnrequested = 0;
    firstUncopied = 0;
    requestedEnd = 0;
    sorted.sort(rows, places, this.count, array.stored().rows() - 1);
    gapBytes = widestGap(file.alignment());
    long bytesRead = 0;
    try {
      while (firstUncopied < this.count) {
        while (firstUnrequested < this.count && queue.hasRoom()) {
          requestNext(file);
        }
        queue.take(file);
        copyRows(queue.takenOffset(), queue.takenBytes(), queue.takenAddress(), target, aside);
        bytesRead += queue.takenBytes();
      }
    } finally {
      queue.clear();
    }
    file.checkUnchanged();
    return bytesRead;
  }

  /** The widest gap to read through: the least with which requests are not too small on average. */
  private int widestGap(int alignment) {
    Arrays.fill(gaps, 0);
    long bytes = 0;
    long end = -2L * MAX_GAP_BYTES;
    for (int i = 0; i < count; i++) {
      long start = Math.max(end, alignDown(offsetOf(i), alignment));
      gaps[(int) Math.min(gaps.length - 1, (start - end) >> GAP_BITS)]++;
      end = alignDown(offsetOf(i) + rowBytes + alignment - 1, alignment);
      bytes += end - start;
    }
    long requests = count;
    int gap = 0;
    for (; gap < MAX_GAP_BYTES; gap += 1 << GAP_BITS) {
      requests -= gaps[gap >> GAP_BITS];
      bytes += (long) gaps[gap >> GAP_BITS] * gap;
      if (gap >= LEAST_GAP_BYTES && bytes >= requests * BALANCED_REQUEST_BYTES) {
        break;
      }
    }
    return gap;
  }

  private void requestNext(DiskFile file) {
    int alignment = file.alignment();
    long start = Math.max(requestedEnd, alignDown(offsetOf(firstUnrequested), alignment));
    long limit = start + ReadQueue.MAX_REQUEST_BYTES;
    long end = start;
    for (; firstUnrequested < count; firstUnrequested++) {
      long row = offsetOf(firstUnrequested);
      if (row >= limit || alignDown(row, alignment) - end > gapBytes) {
        break;
      }
      end = Math.min(limit, alignDown(row + rowBytes + alignment - 1, alignment));
      if (row + rowBytes > limit) {
        break;
      }
    }
    queue.add(file, start, (int) (end - start));
    requestedEnd = end;
  }

  private void copyRows(long start, int bytes, long data, long target, long aside) {
    long end = start + bytes;
    for (int i = firstUncopied; i < count && offsetOf(i) < end; i++) {
      long row = offsetOf(i);
      long from = Math.max(row, start);
      long to = Math.min(row + rowBytes, end);
      int place = sorted.place(i);
      long goal = place < 0 ? aside + ~place * rowBytes : target + place * rowBytes;
      Memory.copy(data + (from - start), goal + (from - row), to - from);
      if (to == row + rowBytes) {
        firstUncopied = i + 1;
      }
    }
  }

  private long offsetOf(int index) {
    return dataOffset + sorted.row(index) * rowBytes;
  }

  /** The read requests issued so far. */
  public long requests() {
    return queue.requests();
  }

  @Override
  public void close() {
    closed = true;
    scope.close();
  }
}
