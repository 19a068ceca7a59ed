package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;

/**
 * Finds the rows that later batches will miss and that lie near this batch's misses on disk. One
 * request then reads them all, where each would have needed its own.
 */
public final class ReadAhead implements AutoCloseable {
  /**
   * How far to go.
   *
   * @param gapRows the most unwanted rows that a request reads through
   * @param mostRows for one batch
   */
  public record Limits(int gapRows, int mostRows) {
    public static final Limits NONE = new Limits(0, 0);
  }

  final Limits limits;
  final RowCopyList rows = new RowCopyList();
  private final RowEntries entries;

  ReadAhead(RowEntries entries, Limits limits) {
    this.entries = entries;
    this.limits = limits;
  }

  /** Adds those above the priority {@code cut} to the misses, numbered on from the batch's rows. */
  void extend(RowList batch, SwapCandidates misses, Foresight sight, int cut) {
    rows.reset(limits.mostRows);
    int missed = limits.mostRows == 0 ? 0 : misses.count();
    for (int i = 0; i < missed; i++) {
      toggleListed(batch.row(misses.index(i)));
    }
    for (int i = 0; i < missed; i++) {
      long row = batch.row(misses.index(i));
      long block = row >>> RowPartitions.BLOCK_BITS << RowPartitions.BLOCK_BITS;
      follow(row, 1, Math.min(entries.count, block + (1L << RowPartitions.BLOCK_BITS)), sight, cut);
      follow(row, -1, block - 1, sight, cut);
    }
    for (int i = 0; i < missed; i++) {
      toggleListed(batch.row(misses.index(i)));
    }
    for (int i = 0; i < rows.count(); i++) {
      toggleListed(rows.row(i));
      misses.add(batch.count() + i, rows.place(i), 1);
    }
  }

  /**
   * Walks away from a miss for as long as wanted rows follow closely, and lists each with its
   * priority.
   */
  private void follow(long miss, int step, long end, Foresight sight, int cut) {
    int gap = 0;
    for (long row = miss + step; row != end && gap <= limits.gapRows; row += step, gap++) {
      long state = entries.state(row);
      if ((state & RowEntries.LISTED) != 0 || rows.count() == limits.mostRows) {
        return;
      }
      long bits = entries.wantedBy(row);
      boolean needsRead = bits != 0 && (int) state == 0 && (state & RowEntries.ON_GPU) == 0;
      int priority = needsRead ? sight.urgency(bits) : 0;
      if (priority > cut) {
        toggleListed(row);
        rows.add(row, priority);
        gap = -1;
      }
    }
  }

  private void toggleListed(long row) {
    entries.setState(row, entries.state(row) ^ RowEntries.LISTED);
  }

  @Override
  public void close() {
    rows.close();
  }
}
