package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.Split;
import org.jspecify.annotations.Nullable;

/**
 * Packs into one integer how a row came about, in three bits, and its split in each task, in two
 * bits each.
 */
public final class RowFlags {
  /** The edge was added as the reverse of a row. */
  public static final long REVERSED = 1;

  /** The row is from a split's list, so it is a seed but no edge of the graph. */
  public static final long LISTED = 2;

  /** It is a held-out edge turned round, and is there only to take such rows out of the graph. */
  public static final long OPPOSITE = 4;

  private static final Split[] SPLITS = Split.values();

  private RowFlags() {}

  public static @Nullable Split split(long flags, int task) {
    int code = (int) (flags >>> shift(task)) & 3;
    return code == 0 ? null : SPLITS[code - 1];
  }

  public static long withSplit(long flags, int task, @Nullable Split split) {
    long code = split == null ? 0 : split.ordinal() + 1;
    return (flags & ~(3L << shift(task))) | (code << shift(task));
  }

  public static boolean isHeldOut(long flags, int task) {
    Split split = split(flags, task);
    return split != null && split != Split.TRAIN;
  }

  private static int shift(int task) {
    return 3 + 2 * task;
  }
}
