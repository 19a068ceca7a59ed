package io.graphfeed.dataset.internal.write;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.format.TopologyArray;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.util.Scope;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted edges of several types by destination and type, and writes them as one range of the
 * CSC arrays.
 */
public final class TopologyWriter implements AutoCloseable {
  private final Scope scope = new Scope();
  private final List<PartWriter> writers = new ArrayList<>();
  private final List<FilePiece> pieces = new ArrayList<>();
  private final long[] chunk = new long[1024];
  private final TopologyTarget target;
  private final long firstNode;
  private final long endNode;
  private final PartWriter offsets;
  private final PartWriter sources;
  private final @Nullable PartWriter types;
  private final @Nullable PartWriter ids;
  private final @Nullable PartWriter weights;
  private final @Nullable PartWriter times;
  private long nextNode;
  private long nextEdge;
  private long columnStart;
  private long carriedDegree;
  private long maxDegree;

  /**
   * A finished part. Its first {@code carriedDegree} edges continue the column that an earlier part
   * began. If it began any itself, the last of those has {@code openDegree} edges so far.
   */
  public record Part(
      List<FilePiece> pieces,
      long carriedDegree,
      boolean startedColumn,
      long openDegree,
      long maxDegree)
      implements Serializable {

    /** The largest in-degree of the graph that these parts, in order, make up. */
    static long maxDegreeOf(List<Part> parts) {
      long max = 0;
      long open = 0;
      for (Part part : parts) {
        open += part.carriedDegree;
        max = Math.max(max, Math.max(open, part.maxDegree));
        open = part.startedColumn ? part.openDegree : open;
      }
      return max;
    }
  }

  /** The next edge of a sequence, and its global destination. */
  private record Cursor(EdgeSequence sequence, int edge, long destination)
      implements Comparable<Cursor> {
    @Override
    public int compareTo(Cursor other) {
      int order = Long.compare(destination, other.destination);
      return order != 0 ? order : Integer.compare(sequence.type(), other.sequence.type());
    }
  }

  TopologyWriter(TopologyTarget target, long firstNode, long endNode, long firstEdge) {
    this.target = target;
    this.firstNode = firstNode;
    this.endNode = endNode;
    nextNode = firstNode;
    nextEdge = firstEdge;
    columnStart = firstEdge;
    offsets = requireNonNull(own(target.open(TopologyArray.INDPTR, firstNode)));
    sources = requireNonNull(own(target.open(TopologyArray.INDICES, firstEdge)));
    types = own(target.open(TopologyArray.EDGE_TYPES, firstEdge));
    ids = own(target.open(TopologyArray.EDGE_IDS, firstEdge));
    weights = own(target.open(TopologyArray.WEIGHTS, firstEdge));
    times = own(target.open(TopologyArray.TIMES, firstEdge));
  }

  private @Nullable PartWriter own(@Nullable PartWriter writer) {
    if (writer != null) {
      writers.add(scope.own(writer));
    }
    return writer;
  }

  Part write(List<? extends EdgeSequence> sequences) {
    PriorityQueue<Cursor> cursors = new PriorityQueue<>();
    sequences.forEach(sequence -> enqueue(cursors, sequence, 0));
    while (!cursors.isEmpty()) {
      Cursor first = cursors.remove();
      Cursor second = cursors.peek();
      long stop =
          second == null
              ? Long.MAX_VALUE
              : second.destination + (first.sequence.type() <= second.sequence.type() ? 1 : 0);
      int end = writeOffsets(first.sequence, first.edge, stop);
      writeEdges(first.sequence, first.edge, end);
      enqueue(cursors, first.sequence, end);
    }
    startColumnsBefore(endNode, nextEdge);
    endColumn(nextEdge);
    writers.forEach(writer -> pieces.addAll(writer.finish()));
    sequences.forEach(this::writeCoo);
    return new Part(pieces, carriedDegree, nextNode > firstNode, nextEdge - columnStart, maxDegree);
  }

  private void enqueue(PriorityQueue<Cursor> cursors, EdgeSequence sequence, int edge) {
    if (edge < sequence.size()) {
      long destination =
          target.type(sequence.type()).firstDestination() + sequence.destination(edge);
      cursors.add(new Cursor(sequence, edge, destination));
    }
  }

  /** Takes the sequence's edges whose destination is before {@code stop}, and returns their end. */
  private int writeOffsets(EdgeSequence sequence, int start, long stop) {
    long firstDestination = target.type(sequence.type()).firstDestination();
    int size = sequence.size();
    int edge = start;
    for (; edge < size; edge++) {
      long destination = firstDestination + sequence.destination(edge);
      if (destination >= stop) {
        break;
      }
      if (destination != nextNode - 1) {
        if (destination < nextNode || destination >= endNode) {
          throw new IllegalArgumentException("an edge into node " + destination + " is misplaced");
        }
        startColumnsBefore(destination + 1, nextEdge + edge - start);
      }
    }
    nextEdge += edge - start;
    return edge;
  }

  private void startColumnsBefore(long node, long position) {
    for (; nextNode < node; nextNode++) {
      endColumn(position);
      columnStart = position;
      offsets.putIndex(position);
    }
  }

  private void endColumn(long position) {
    if (nextNode == firstNode) {
      carriedDegree = position - columnStart;
    } else {
      maxDegree = Math.max(maxDegree, position - columnStart);
    }
  }

  private void writeEdges(EdgeSequence sequence, int start, int end) {
    putSources(sources, sequence, start, end, target.type(sequence.type()).firstSource());
    for (int i = start; types != null && ids != null && i < end; i++) {
      types.putIndex(sequence.type());
      ids.putIndex(sequence.firstId() + i);
    }
    for (int i = start; weights != null && i < end; i++) {
      weights.putIndex(Float.floatToRawIntBits(sequence.weight(i)));
    }
    for (int i = start; times != null && i < end; i++) {
      times.putIndex(sequence.time(i));
    }
  }

  private void writeCoo(EdgeSequence sequence) {
    ArrayTarget coo = target.type(sequence.type()).coo();
    if (coo == null) {
      return;
    }
    long start = sequence.firstId() * coo.entry().dtype().bytes();
    // With one type, the sources are a copy of the indices and were written with them.
    if (target.isTyped()) {
      try (PartWriter row = coo.openAtByte(start)) {
        putSources(row, sequence, 0, sequence.size(), 0);
        pieces.addAll(row.finish());
      }
    }
    try (PartWriter row = coo.openAtByte(coo.dataBytes() / 2 + start)) {
      putDestinations(row, sequence);
      pieces.addAll(row.finish());
    }
  }

  private void putSources(
      PartWriter out, EdgeSequence sequence, int start, int end, long firstSource) {
    for (int at = start; at < end; at += chunk.length) {
      int count = Math.min(chunk.length, end - at);
      for (int i = 0; i < count; i++) {
        chunk[i] = firstSource + sequence.source(at + i);
      }
      out.putIndices(chunk, count);
    }
  }

  private void putDestinations(PartWriter out, EdgeSequence sequence) {
    for (int at = 0; at < sequence.size(); at += chunk.length) {
      int count = Math.min(chunk.length, sequence.size() - at);
      for (int i = 0; i < count; i++) {
        chunk[i] = sequence.destination(at + i);
      }
      out.putIndices(chunk, count);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
