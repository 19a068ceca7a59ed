package io.graphfeed.loader.internal.seeds;

import io.graphfeed.dataset.internal.memory.Memory;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds, for each listed node and time, the address of its value among a task's seeds. */
final class SeedMatches {
  static final long NONE = 0;

  /** The seeds that match have different values. */
  static final long SEVERAL = -1;

  private final long[] rows;
  private final long @Nullable [] at;
  private final long bytes;
  private final long[] nodes;
  private final long[] times;
  private final long[] pairs;
  private final long[] byNode;
  private final long[] byPair;

  /** With no times {@code at}, a listed node matches its seeds of every time. */
  SeedMatches(long[] rows, long @Nullable [] at, long bytes) {
    this.rows = rows;
    this.at = at;
    this.bytes = bytes;
    nodes = distinct(LongStream.of(rows));
    times = at == null ? new long[0] : distinct(LongStream.of(at));
    pairs =
        at == null
            ? new long[0]
            : distinct(IntStream.range(0, rows.length).mapToLong(i -> pairOf(rows[i], at[i])));
    byNode = new long[nodes.length];
    byPair = new long[pairs.length];
  }

  private static long[] distinct(LongStream values) {
    return values.sorted().distinct().toArray();
  }

  /** Negative unless both are listed. */
  private long pairOf(long node, long time) {
    return (long) Arrays.binarySearch(nodes, node) << 32 | Arrays.binarySearch(times, time);
  }

  /** A value that the node has at any time. */
  void offer(long node, long address) {
    keep(byNode, Arrays.binarySearch(nodes, node), address);
  }

  void offer(long node, long time, long address) {
    if (at == null) {
      offer(node, address);
    } else {
      keep(byPair, Arrays.binarySearch(pairs, pairOf(node, time)), address);
    }
  }

  private void keep(long[] addresses, int place, long address) {
    if (place >= 0) {
      long kept = addresses[place];
      addresses[place] =
          kept == NONE || (kept != SEVERAL && areEqual(kept, address)) ? address : SEVERAL;
    }
  }

  private boolean areEqual(long a, long b) {
    return LongStream.range(0, bytes).allMatch(i -> Memory.getByte(a, i) == Memory.getByte(b, i));
  }

  long addressOf(int listed) {
    long exact =
        at == null ? NONE : byPair[Arrays.binarySearch(pairs, pairOf(rows[listed], at[listed]))];
    return exact != NONE ? exact : byNode[Arrays.binarySearch(nodes, rows[listed])];
  }
}
