package io.graphfeed.cli.html;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/** Counts a task's seeds in equal periods, split by split, and averages a value of their labels. */
final class LabelTimeline {
  static final int PERIODS = 48;

  final long[][] seeds = new long[Split.values().length][PERIODS];
  private final double[][] sums = new double[seeds.length][PERIODS];
  private final long[][] values = new long[seeds.length][PERIODS];
  long first = Long.MAX_VALUE;
  long last = Long.MIN_VALUE;

  private LabelTimeline() {}

  /**
   * Empty if no seed has a time.
   *
   * @param measure turns a label's element into what is averaged, or into NaN to skip it
   */
  static Optional<LabelTimeline> of(Task task, DoubleUnaryOperator measure) {
    LabelTimeline timeline = new LabelTimeline();
    task.allSets().forEach(set -> set.times().ifPresent(timeline::span));
    if (timeline.first > timeline.last) {
      return Optional.empty();
    }
    for (Split split : Split.values()) {
      for (SeedSet set : task.sets(split).values()) {
        set.times().ifPresent(times -> timeline.add(split.ordinal(), set, times, measure));
      }
    }
    return Optional.of(timeline);
  }

  // The least and the greatest int64 stand for no time.
  private static boolean isTime(long time) {
    return time != Long.MIN_VALUE && time != Long.MAX_VALUE;
  }

  private void span(StoredArray stored) {
    try (MappedArray times = stored.map()) {
      for (long i = 0; i < times.length(); i++) {
        long time = times.getLong(i);
        if (isTime(time)) {
          first = Math.min(first, time);
          last = Math.max(last, time);
        }
      }
    }
  }

  private void add(int split, SeedSet set, StoredArray stored, DoubleUnaryOperator measure) {
    try (MappedArray times = stored.map();
        MappedArray labels = set.labels().map(StoredArray::map).orElse(null)) {
      long width = labels == null ? 0 : labels.length() / Math.max(1, times.length());
      for (long i = 0; i < times.length(); i++) {
        long time = times.getLong(i);
        if (!isTime(time)) {
          continue;
        }
        int period = (int) Math.min(PERIODS - 1, PERIODS * ((double) time - first) / length());
        seeds[split][period]++;
        for (long at = i * width; labels != null && at < (i + 1) * width; at++) {
          double value = measure.applyAsDouble(labels.getDouble(at));
          if (Double.isFinite(value)) {
            sums[split][period] += value;
            values[split][period]++;
          }
        }
      }
    }
  }

  private double length() {
    return Math.max(1, (double) last - first);
  }

  long startOf(int period) {
    return period == PERIODS || first == last
        ? last
        : (long) Math.ceil(first + length() * period / PERIODS);
  }

  /** NaN where there is no label. */
  double mean(int split, int period) {
    return sums[split][period] / values[split][period];
  }
}
