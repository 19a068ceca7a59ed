package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.sample.Segments;
import java.util.function.IntPredicate;

/**
 * Keeps the priorities of the next few ranked segments, laid end to end. Most segments are short,
 * so reading many at once overlaps their cache misses and fills the vectors.
 */
final class PriorityWindow {
  private static final int CACHE_LINE = 64;

  private final EdgePriorities priorities;
  private final Segments segments;
  private final IntPredicate isRanked;
  private final MappedGraph graph;

  // The segments that the window is filled from, and how much of each.
  private final int[] listed = new int[EdgePriorities.SIZE];
  private final int[] sizes = new int[EdgePriorities.SIZE];
  private int filled;

  // Where the current segment starts in the window; negative if it starts before.
  private long segmentStart;

  // Written so that the loads in prefetch() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  PriorityWindow(EdgePriorities priorities, Segments segments, IntPredicate isRanked) {
    this.priorities = priorities;
    this.segments = segments;
    this.isRanked = isRanked;
    graph = segments.graph;
  }

  /** The segments must then be visited in order: {@link #locate} at will, then {@link #skip}. */
  void startHop() {
    filled = 0;
    segmentStart = 0;
  }

  /** The index of {@code size} priorities from {@code offset} on in the current segment. */
  int locate(int segment, int offset, int size) {
    long index = segmentStart + offset;
    if (index >= 0 && index + size <= filled) {
      return (int) index;
    }
    fill(segment, offset);
    return 0;
  }

  /** Moves past the current segment. */
  void skip(long degree) {
    segmentStart += degree;
  }

  private void fill(int segment, int offset) {
    segmentStart = -offset;
    int count = listSegments(segment, offset);
    if (!priorities.keyed()) {
      prefetch(graph.sources, graph.wideIds ? 8 : 4, count, offset);
    }
    if (graph.weights != 0) {
      prefetch(graph.weights, Float.BYTES, count, offset);
    }
    for (int i = 0, at = 0; i < count; at += sizes[i++]) {
      long key = priorities.keyed() ? segments.key(listed[i]) : 0;
      priorities.load(segments.begin(listed[i]), i == 0 ? offset : 0, sizes[i], key, at);
    }
    priorities.compute(filled);
  }

  private int listSegments(int first, int offset) {
    int count = 0;
    int room = EdgePriorities.SIZE;
    for (int segment = first; segment < segments.count() && room > 0; segment++) {
      if (isRanked.test(segment)) {
        listed[count] = segment;
        sizes[count] = (int) Math.min(room, segments.degree(segment) - (count == 0 ? offset : 0));
        room -= sizes[count++];
      }
    }
    filled = EdgePriorities.SIZE - room;
    return count;
  }

  // A loop with no stores takes the cache misses, many at a time.
  private void prefetch(long array, int elementBytes, int count, int offset) {
    for (int i = segments.pages.startGroup() ? 0 : count; i < count; i++) {
      long first = segments.begin(listed[i]) + (i == 0 ? offset : 0);
      segments.pages.ask(array, elementBytes, first, first + sizes[i]);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      long begin = array + (segments.begin(listed[i]) + (i == 0 ? offset : 0)) * elementBytes;
      long last = begin + (sizes[i] - 1L) * elementBytes;
      for (long at = begin; at < last; at += CACHE_LINE) {
        sum += Memory.getIndex(at, 0, false);
      }
      sum += Memory.getIndex(last, 0, false);
    }
    sink = sum;
  }
}
