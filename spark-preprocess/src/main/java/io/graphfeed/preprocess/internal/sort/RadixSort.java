package io.graphfeed.preprocess.internal.sort;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts one type's edges by destination, time and source, looking only at the bits in use. */
public final class RadixSort {
  private static final int DIGIT_BITS = 11;
  // A bucket and its spare copy stay in the processor's second-level cache.
  private static final int BUCKET_BITS = 13;

  private RadixSort() {}

  /** Takes over the blocks, which are of one type. Edges that tie come in any order. */
  public static EdgeBlock sort(List<EdgeBlock> blocks, boolean byTime) {
    long first = blocks.stream().mapToLong(b -> b.destinations().min()).min().orElseThrow();
    long last = blocks.stream().mapToLong(b -> b.destinations().max()).max().orElseThrow();
    int sourceBits =
        Sizes.bitsFor(blocks.stream().mapToLong(b -> b.sources().max()).max().orElse(0));
    int bits = sourceBits + Sizes.bitsFor(last - first);
    if (blocks.get(0).attributes() == null && bits < Long.SIZE) {
      return sortPairs(blocks, first, sourceBits, bits);
    }
    EdgeBlock edges = EdgeBlock.joined(blocks);
    blocks.clear();
    int[] order = sortBy(edges.sources(), IntStream.range(0, edges.size()).toArray());
    if (byTime && edges.hasTimes()) {
      order = sortBy(requireNonNull(edges.attributes()).times(), order);
    }
    return edges.select(sortBy(edges.destinations(), order));
  }

  /** An edge is one key. Its top bits choose a bucket, and each bucket is sorted in the cache. */
  private static EdgeBlock sortPairs(List<EdgeBlock> blocks, long first, int sourceBits, int bits) {
    int size = Math.toIntExact(blocks.stream().mapToLong(EdgeBlock::size).sum());
    int topBits = Math.min(bits, Math.max(0, Sizes.bitsFor(size) - BUCKET_BITS + 1));
    int lowBits = bits - topBits;
    int[] next = new int[(1 << topBits) + 1];
    for (EdgeBlock block : blocks) {
      for (int i = 0; i < block.size(); i++) {
        next[(int) (key(block, i, first, sourceBits) >>> lowBits) + 1]++;
      }
    }
    long[] spare = new long[Arrays.stream(next).max().orElse(0)];
    for (int bucket = 1; bucket < next.length; bucket++) {
      next[bucket] += next[bucket - 1];
    }
    long[] keys = new long[size];
    for (EdgeBlock block : blocks) {
      for (int i = 0; i < block.size(); i++) {
        long key = key(block, i, first, sourceBits);
        keys[next[(int) (key >>> lowBits)]++] = key;
      }
    }
    EdgeBlock sorted =
        new EdgeBlock(blocks.get(0).type(), LongList.zeros(size), LongList.zeros(size), null);
    blocks.clear();
    int[] counts = new int[1 << DIGIT_BITS];
    for (int bucket = 0, start = 0; start < size; start = next[bucket++]) {
      sortBucket(keys, start, next[bucket] - start, lowBits, spare, counts);
      unpack(keys, start, next[bucket], first, sourceBits, sorted);
    }
    return sorted;
  }

  private static long key(EdgeBlock block, int edge, long first, int sourceBits) {
    return ((block.destinations().get(edge) - first) << sourceBits) | block.sources().get(edge);
  }

  private static void unpack(
      long[] keys, int from, int to, long first, int sourceBits, EdgeBlock out) {
    for (int i = from; i < to; i++) {
      out.sources().set(i, keys[i] & ((1L << sourceBits) - 1));
      out.destinations().set(i, first + (keys[i] >>> sourceBits));
    }
  }

  private static void sortBucket(
      long[] keys, int start, int size, int bits, long[] spare, int[] counts) {
    int passes = (int) Sizes.ceilDiv(bits, DIGIT_BITS);
    for (int pass = 0; pass < passes; pass++) {
      int digitBits = (int) Sizes.ceilDiv(bits, passes);
      if (pass % 2 == 0) {
        distribute(keys, start, spare, 0, size, pass * digitBits, digitBits, counts);
      } else {
        distribute(spare, 0, keys, start, size, pass * digitBits, digitBits, counts);
      }
    }
    if (passes % 2 == 1) {
      System.arraycopy(spare, 0, keys, start, size);
    }
  }

  private static void distribute(
      long[] from, int start, long[] to, int target, int size, int shift, int bits, int[] counts) {
    int mask = (1 << bits) - 1;
    Arrays.fill(counts, 0, mask + 1, 0);
    for (int i = start; i < start + size; i++) {
      counts[(int) (from[i] >>> shift) & mask]++;
    }
    for (int digit = 0, at = target; digit <= mask; digit++) {
      int count = counts[digit];
      counts[digit] = at;
      at += count;
    }
    for (int i = start; i < start + size; i++) {
      to[counts[(int) (from[i] >>> shift) & mask]++] = from[i];
    }
  }

  /** Orders the rows by a column, and keeps the order of those that tie. */
  private static int[] sortBy(LongList column, int[] rows) {
    long min = column.min();
    int bits = Long.SIZE - Long.numberOfLeadingZeros(column.max() - min);
    long[] keys = new long[rows.length];
    long[] spare = new long[rows.length];
    int[] counts = new int[1 << DIGIT_BITS];
    // Half a key at a time, with its row in the other half.
    for (int done = 0; done < bits; done += Integer.SIZE) {
      for (int i = 0; i < rows.length; i++) {
        long half = ((column.get(rows[i]) - min) >>> done) & 0xFFFFFFFFL;
        keys[i] = ((long) rows[i] << Integer.SIZE) | half;
      }
      for (int shift = 0; shift < Math.min(Integer.SIZE, bits - done); shift += DIGIT_BITS) {
        int digitBits = Math.min(DIGIT_BITS, Integer.SIZE - shift);
        distribute(keys, 0, spare, 0, rows.length, shift, digitBits, counts);
        long[] sorted = spare;
        spare = keys;
        keys = sorted;
      }
      for (int i = 0; i < rows.length; i++) {
        rows[i] = (int) (keys[i] >>> Integer.SIZE);
      }
    }
    return rows;
  }
}
