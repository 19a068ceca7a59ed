package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.loader.internal.graph.GraphTypes;
import org.jspecify.annotations.Nullable;

/**
 * The graph's CSC arrays in mapped files, and binary searches within a node's in-edges.
 *
 * <p>Ids and offsets read from a mapped file are range-checked before they address memory, because
 * a file that changes under the mapping can hold anything.
 */
public final class MappedGraph {
  public final MappedArray indptr;
  public final MappedArray indices;
  public final @Nullable MappedArray types;
  public final @Nullable MappedArray edgeIds;

  // Addresses, which are 0 unless sampling reads the array.
  public final long times;
  public final long weights;

  public final boolean wideIds;
  final boolean wideOffsets;
  private final long typesAddress;
  private final int typeBytes;

  public MappedGraph(
      MappedArray indptr,
      MappedArray indices,
      @Nullable MappedArray types,
      @Nullable MappedArray edgeIds,
      @Nullable MappedArray times,
      @Nullable MappedArray weights) {
    this.indptr = indptr;
    this.indices = indices;
    this.types = types;
    this.edgeIds = edgeIds;
    this.times = addressOf(times);
    this.weights = addressOf(weights);
    wideIds = isWide(indices);
    wideOffsets = isWide(indptr);
    typesAddress = addressOf(types);
    typeBytes = types == null ? 0 : types.stored().dtype().bytes();
  }

  public static long addressOf(@Nullable MappedArray array) {
    return array == null ? 0 : array.address();
  }

  private static boolean isWide(MappedArray array) {
    return array.stored().dtype() == DType.INT64;
  }

  public long offset(long node) {
    return Memory.getIndex(indptr.address(), node, wideOffsets);
  }

  public long source(long edge) {
    return Memory.getIndex(indices.address(), edge, wideIds);
  }

  /** An edge's id within its type, whose ids are below {@code limit}. */
  public long id(long edge, long limit) {
    return edgeIds == null ? edge : idBelow(edgeIds, edge, limit);
  }

  public int type(long edge) {
    long at = typesAddress + edge * typeBytes;
    return switch (typeBytes) {
      case 1 -> Byte.toUnsignedInt(Memory.getByte(at, 0));
      case 2 -> Short.toUnsignedInt(Memory.getShort(at, 0));
      default -> Memory.getInt(at, 0);
    };
  }

  public float weight(long edge) {
    return Float.intBitsToFloat(Memory.getInt(weights, edge));
  }

  /** The first of these edges whose type is at least {@code type}, or their end. */
  public long firstOfType(long begin, long end, int type) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += Branchless.ifLess(type(low + (size >> 1)), type, size - (size >> 1));
    }
    return low;
  }

  /** The first of these edges whose time is at least {@code time}, or their end. */
  public long firstAtTime(long begin, long end, long time) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += Memory.getLong(times, low + (size >> 1)) < time ? size - (size >> 1) : 0;
    }
    return low;
  }

  /** The first of these edges whose source is at least {@code source}, or their end. */
  public long firstOfSource(long begin, long end, long source) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += Branchless.ifLess(source(low + (size >> 1)), source, size - (size >> 1));
    }
    return low;
  }

  /** The first of one type's edges that is within the window before a time, or their end. */
  public long firstInWindow(long begin, long end, long window, long time) {
    return window > 0 && hasTimes(begin, end)
        ? firstAtTime(begin, end, Math.max(time, GraphTypes.NO_TIME + window) - window)
        : begin;
  }

  public long time(long edge) {
    return Memory.getLong(times, edge);
  }

  /** False if these edges start with one that has no time. */
  boolean hasTimes(long begin, long end) {
    return begin == end || Memory.getLong(times, begin) != GraphTypes.NO_TIME;
  }

  /** Negative unless these offsets are a column of the graph. */
  public long checkColumn(long begin, long end) {
    return begin | end | (end - begin) | (indices.length() - end);
  }

  /** One element of an array of ids, which must be below {@code limit}. */
  public static long idBelow(MappedArray array, long index, long limit) {
    long id = Memory.getIndex(array.address(), index, isWide(array));
    checkInRange(array, Branchless.negativeIfOutside(id, limit));
    return id;
  }

  public static void checkInRange(MappedArray array, long negativeIfBad) {
    if (negativeIfBad < 0) {
      array.checkUnchanged();
      throw DatasetException.damaged(array.stored().file(), "it points outside the graph");
    }
  }
}
