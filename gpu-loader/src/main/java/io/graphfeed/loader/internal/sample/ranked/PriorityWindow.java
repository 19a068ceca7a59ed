package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.sample.MappedGraph;
import io.graphfeed.loader.internal.sample.SegmentKeys;
import io.graphfeed.loader.internal.sample.Segments;
import io.graphfeed.loader.internal.sample.neighbor.NeighborDraws;

/**
 * Lays a hop's segments that draw by rank end to end, and slides over their ranks. Most segments
 * are short, so reading many at once overlaps their cache misses and fills the vectors.
 */
final class PriorityWindow {
  private static final int CACHE_LINE = 64;

  private final EdgePriorities ranks;
  private final Segments segments;
  private final SegmentKeys keys;
  private final MappedGraph sources;

  // The segments that the window is filled from, and how much of each.
  private final int[] parts = new int[EdgePriorities.SIZE];
  private final int[] partSizes = new int[EdgePriorities.SIZE];
  private int filled;

  // Where the current segment starts in the window; negative if it starts before.
  private long segmentStart;

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  PriorityWindow(EdgePriorities ranks, Segments segments, SegmentKeys keys, MappedGraph sources) {
    this.ranks = ranks;
    this.segments = segments;
    this.keys = keys;
    this.sources = sources;
  }

  /** The segments must then be visited in order: {@link #locate} at will, then {@link #skip}. */
  void startHop() {
    filled = 0;
    segmentStart = 0;
  }

  /** The index of {@code size} ranks from {@code offset} on in the current segment. */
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
    int count = listParts(segment, offset);
    if (!ranks.keyed()) {
      warm(sources.indices.address(), sources.wideIds ? 8 : 4, count, offset);
    }
    if (sources.weights != 0) {
      warm(sources.weights, Float.BYTES, count, offset);
    }
    for (int part = 0, at = 0; part < count; at += partSizes[part++]) {
      long key = ranks.keyed() ? keys.of(parts[part]) : 0;
      ranks.load(segments.begin(parts[part]), part == 0 ? offset : 0, partSizes[part], key, at);
    }
    ranks.compute(filled);
  }

  private int listParts(int first, int offset) {
    int count = 0;
    int room = EdgePriorities.SIZE;
    for (int segment = first; segment < segments.count() && room > 0; segment++) {
      if (segments.rule(segment) == NeighborDraws.RANK && segments.take(segment) > 0) {
        parts[count] = segment;
        partSizes[count] =
            (int) Math.min(room, segments.degree(segment) - (count == 0 ? offset : 0));
        room -= partSizes[count++];
      }
    }
    filled = EdgePriorities.SIZE - room;
    return count;
  }

  // A loop with no stores takes the cache misses, many at a time.
  private void warm(long array, int elementBytes, int count, int offset) {
    long sum = 0;
    for (int part = 0; part < count; part++) {
      long begin = array + (segments.begin(parts[part]) + (part == 0 ? offset : 0)) * elementBytes;
      long last = begin + (partSizes[part] - 1L) * elementBytes;
      for (long at = begin; at < last; at += CACHE_LINE) {
        sum += Memory.getIndex(at, 0, false);
      }
      sum += Memory.getIndex(last, 0, false);
    }
    sink = sum;
  }
}
