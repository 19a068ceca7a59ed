package io.graphfeed.preprocess.internal.features.stats;

import io.graphfeed.preprocess.internal.features.ElementBytes;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One pass of an exact search for quantiles in bounded memory. It counts the values into bins over
 * the range that each target is known to lie in, and the bin that holds the target's rank is the
 * next pass's range. A column's ranges are in order, and are equal or apart.
 */
public final class Quantiles implements ColumnStatistic {
  private static final long serialVersionUID = 1;

  /** The most targets over all columns. */
  public static final int MAX_TARGETS = 1 << 16;

  private static final int BINS_WANTED = 1 << 16;

  /**
   * Per column and target, a range of sortable bits and the rank within it. Ranks are unknown until
   * the first pass has counted the values.
   */
  public record Search(int targets, long[] low, long[] high, long @Nullable [] ranks)
      implements Serializable {
    public static Search start(int columns, int targets) {
      long[] low = new long[columns * targets];
      long[] high = new long[low.length];
      Arrays.fill(low, Long.MIN_VALUE);
      Arrays.fill(high, Long.MAX_VALUE);
      return new Search(targets, low, high, null);
    }

    public boolean isDone() {
      return Arrays.equals(low, high);
    }

    public double[] values() {
      return Arrays.stream(low)
          .map(ElementBytes::sortable)
          .mapToDouble(Double::longBitsToDouble)
          .toArray();
    }
  }

  private final Search search;
  private final int binBits;
  private final long[] totals;
  private final long[] counts;
  private final long[] least;
  private final long[] largest;

  public Quantiles(Search search) {
    this.search = search;
    int ranges = search.low.length;
    int bins = Math.max(8, Math.min(4096, BINS_WANTED / Math.max(1, ranges)));
    binBits = 31 - Integer.numberOfLeadingZeros(bins);
    totals = new long[ranges / search.targets];
    counts = new long[ranges << binBits];
    least = new long[counts.length];
    largest = new long[counts.length];
    Arrays.fill(least, Long.MAX_VALUE);
    Arrays.fill(largest, Long.MIN_VALUE);
  }

  @Override
  public void add(int column, double value) {
    // Adding zero makes the two zeros one value.
    long key = ElementBytes.sortable(Double.doubleToRawLongBits(value + 0.0));
    totals[column]++;
    int range = firstReaching(column, key);
    long low = search.low[range];
    long high = search.high[range];
    if (key >= low && key <= high) {
      int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(high - low) - binBits);
      int bin = (range << binBits) + (int) ((key - low) >>> shift);
      counts[bin]++;
      least[bin] = Math.min(least[bin], key);
      largest[bin] = Math.max(largest[bin], key);
    }
  }

  /** The column's first range that ends at or after the key, or else its last. */
  private int firstReaching(int column, long key) {
    int first = column * search.targets;
    for (int last = first + search.targets - 1; first < last; ) {
      int middle = (first + last) >>> 1;
      if (search.high[middle] < key) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return first;
  }

  @Override
  public void merge(ColumnStatistic statistic) {
    Quantiles other = (Quantiles) statistic;
    Arrays.setAll(totals, i -> totals[i] + other.totals[i]);
    Arrays.setAll(counts, i -> counts[i] + other.counts[i]);
    Arrays.setAll(least, i -> Math.min(least[i], other.least[i]));
    Arrays.setAll(largest, i -> Math.max(largest[i], other.largest[i]));
  }

  @Override
  public boolean isEmpty(int column) {
    return totals[column] == 0;
  }

  /** The next pass. {@code rankOf} gives a target's rank, from 0, among a number of values. */
  public Search narrowed(LongBinaryOperator rankOf) {
    long[] low = new long[search.low.length];
    long[] high = new long[low.length];
    long[] ranks = new long[low.length];
    for (int i = 0; i < low.length; i++) {
      int column = i / search.targets;
      ranks[i] =
          search.ranks != null
              ? search.ranks[i]
              : rankOf.applyAsLong(i % search.targets, totals[column]);
      int bin = firstReaching(column, search.high[i]) << binBits;
      while (ranks[i] >= counts[bin]) {
        ranks[i] -= counts[bin++];
      }
      low[i] = least[bin];
      high[i] = largest[bin];
    }
    return new Search(search.targets, low, high, ranks);
  }
}
