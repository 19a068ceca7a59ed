package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.internal.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Which of a segment's edges may be drawn. */
public record Eligibility(
    Segments segments, MappedGraph sources, @Nullable ExcludedEdges hidden, boolean typedSegments) {

  /** {@code node} is the segment's destination. */
  boolean allows(int segment, long node, long edge) {
    return (sources.weights == 0 || sources.weight(edge) > 0) && !hides(segment, node, edge);
  }

  public boolean hides(int segment, long node, long edge) {
    return hidden != null
        && segments.hidesEdges(segment)
        && hidden.contains(sources.source(edge), node, typeOf(segment, edge));
  }

  public int typeOf(int segment, long edge) {
    return typedSegments ? segments.type(segment) : sources.type(edge);
  }

  /** Writes up to {@code take} of the last eligible edges in stored order, and returns how many. */
  public int takeLast(int segment, long node, int take, long out) {
    int free = take;
    for (long edge = segments.end(segment) - 1;
        edge >= segments.begin(segment) && free > 0;
        edge--) {
      if (allows(segment, node, edge)) {
        Memory.putLong(out, --free, edge);
      }
    }
    for (int j = free; free > 0 && j < take; j++) {
      Memory.putLong(out, j - free, Memory.getLong(out, j));
    }
    return take - free;
  }
}
