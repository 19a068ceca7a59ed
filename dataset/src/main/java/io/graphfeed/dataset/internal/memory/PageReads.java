package io.graphfeed.dataset.internal.memory;

import com.sun.jna.Platform;
import io.graphfeed.dataset.internal.util.Sizes;

/**
 * Asks for many pages of mapped files at once, where faults would read them one at a time. Asking
 * costs a system call even for a page in memory, so it asks only while its thread is reading from
 * the disk. One thread uses it.
 */
public final class PageReads {
  private static final int RUSAGE_THREAD = 1;
  // Indexes in struct rusage.
  private static final int MAJOR_FAULTS = 9;
  private static final int BLOCKS_READ = 11;
  private static final int USAGE_WORDS = 18;
  // Some arrays are in memory while others are not.
  private static final int QUIET_GROUPS = 8;
  // A search touches few pages of a longer range.
  private static final long MOST_BYTES = 16 * Posix.PAGE;

  private final boolean paged;
  private final long[] usage = new long[USAGE_WORDS];
  private long reads;
  private int groupsLeft = QUIET_GROUPS;
  private long askedFirst;
  private long askedEnd;

  /** Unless the files are {@code paged}, which is too large for memory, it never asks. */
  public PageReads(boolean paged) {
    this.paged = paged && Platform.isLinux();
  }

  /** Starts a group of ranges that are read together, and says whether to {@link #ask} for them. */
  public boolean startGroup() {
    if (!paged || Posix.getrusage(RUSAGE_THREAD, usage) != 0) {
      return false;
    }
    long now = usage[MAJOR_FAULTS] + usage[BLOCKS_READ];
    groupsLeft = now != reads ? QUIET_GROUPS : Math.max(0, groupsLeft - 1);
    reads = now;
    askedEnd = 0;
    return groupsLeft > 0;
  }

  /** Begins to read these elements of the array at an address, which may be 0 for none. */
  public void ask(long array, int elementBytes, long from, long to) {
    long first = (array + from * elementBytes) & -Posix.PAGE;
    long end = Sizes.roundUp(array + to * elementBytes, Posix.PAGE);
    if (array != 0
        && from < to
        && end - first <= MOST_BYTES
        && (first < askedFirst || end > askedEnd)) {
      Posix.madvise(first, end - first, Posix.MADV_WILLNEED);
      askedFirst = first;
      askedEnd = end;
    }
  }
}
