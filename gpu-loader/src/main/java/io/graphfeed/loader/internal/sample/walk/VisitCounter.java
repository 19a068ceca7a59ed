package io.graphfeed.loader.internal.sample.walk;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Hash;
import java.util.Arrays;

/** Counts the visits of one node's walks in a small hash table, and orders the visited nodes. */
final class VisitCounter {
  // By cell. An empty one has the count 0.
  private final long[] nodes;
  private final int[] counts;

  // The cells in use, in order of first visit.
  private final int[] used;
  private int size;

  // For a counting sort: where the next node with each count goes.
  private final int[] places;
  private int highestCount;

  VisitCounter(int mostVisits) {
    nodes = new long[4 * Integer.highestOneBit(mostVisits)];
    counts = new int[nodes.length];
    used = new int[mostVisits];
    places = new int[mostVisits + 1];
  }

  void add(long node) {
    int mask = nodes.length - 1;
    int cell = (int) Hash.at(0, node) & mask;
    while (counts[cell] != 0 && nodes[cell] != node) {
      cell = (cell + 1) & mask;
    }
    if (counts[cell]++ == 0) {
      nodes[cell] = node;
      used[size++] = cell;
    }
    highestCount = Math.max(highestCount, counts[cell]);
  }

  /**
   * Writes up to {@code limit} nodes as int64 and their counts as int32, by falling count and then
   * by first visit. Returns how many, and empties the table.
   */
  int takeMostVisited(int limit, long outNodes, long outCounts) {
    Arrays.fill(places, 0, highestCount + 1, 0);
    for (int i = 0; i < size; i++) {
      places[counts[used[i]] - 1]++;
    }
    for (int count = highestCount - 1; count > 0; count--) {
      places[count] += places[count + 1];
    }
    for (int i = 0; i < size; i++) {
      int cell = used[i];
      int place = places[counts[cell]]++;
      if (place < limit) {
        Memory.putLong(outNodes, place, nodes[cell]);
        Memory.putInt(outCounts, place, counts[cell]);
      }
      counts[cell] = 0;
    }
    int taken = Math.min(limit, size);
    size = 0;
    highestCount = 0;
    return taken;
  }
}
