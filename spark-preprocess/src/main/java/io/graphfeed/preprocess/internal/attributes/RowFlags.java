package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.Split;
import org.jspecify.annotations.Nullable;

/** One integer per row: three flags, and above them two bits for its split in each task. */
public final class RowFlags {
  /** The edge was added as the reverse of a row. */
  public static final long REVERSED = 1;

  /** The row is from a split's list, so it is a seed but no edge of the graph. */
  public static final long LISTED = 2;

  /** It is a held-out edge turned round, and is there only to take such rows out of the graph. */
  public static final long OPPOSITE = 4;

  private static final Split[] SPLITS = Split.values();

  private RowFlags() {}

  public static @Nullable Split split(long marks, int task) {
    int code = (int) (marks >>> shift(task)) & 3;
    return code == 0 ? null : SPLITS[code - 1];
  }

  public static long withSplit(long marks, int task, @Nullable Split split) {
    long code = split == null ? 0 : split.ordinal() + 1;
    return (marks & ~(3L << shift(task))) | (code << shift(task));
  }

  public static boolean isHeldOut(long marks, int task) {
    Split split = split(marks, task);
    return split != null && split != Split.TRAIN;
  }

  private static int shift(int task) {
    return 3 + 2 * task;
  }
}
