package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.loader.internal.graph.GraphTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The graph's CSC arrays in mapped files, and binary searches within a node's in-edges. They may
 * hold only a range of the columns. The addresses are then those that the whole arrays would have,
 * so nodes and edges keep their numbers.
 *
 * <p>Ids and offsets read from a mapped file are range-checked before they address memory, because
 * a file that changes under the mapping can hold anything.
 */
public final class MappedGraph {
  public final MappedArray indptr;
  public final MappedArray indices;
  public final @Nullable MappedArray types;
  public final @Nullable MappedArray edgeIds;

  public final long sources;
  public final long offsets;
  // Addresses, which are 0 unless sampling reads the array.
  public final long ids;
  public final long times;
  public final long weights;

  public final boolean wideIds;
  final boolean wideOffsets;
  public final long typesAddress;
  public final int typeBytes;
  private final long firstEdge;
  private final long endEdge;
  private final List<MappedArray> files = new ArrayList<>();

  public MappedGraph(EdgeArrays arrays, Function<StoredArray, MappedArray> map) {
    Function<@Nullable StoredArray, @Nullable MappedArray> mapIfAny =
        array -> array == null ? null : kept(map.apply(array));
    indptr = kept(map.apply(arrays.indptr()));
    indices = kept(map.apply(arrays.sources()));
    types = mapIfAny.apply(arrays.types());
    edgeIds = mapIfAny.apply(arrays.ids());
    firstEdge = arrays.firstNode() == 0 ? 0 : indptr.getLong(0);
    endEdge = firstEdge + indices.length();
    offsets = origin(indptr, arrays.firstNode());
    sources = origin(indices, firstEdge);
    ids = origin(edgeIds, firstEdge);
    times = origin(mapIfAny.apply(arrays.times()), firstEdge);
    weights = origin(mapIfAny.apply(arrays.weights()), firstEdge);
    typesAddress = origin(types, firstEdge);
    wideIds = isWide(indices);
    wideOffsets = isWide(indptr);
    typeBytes = types == null ? 0 : types.stored().dtype().bytes();
  }

  private MappedArray kept(MappedArray array) {
    files.add(array);
    return array;
  }

  boolean isPaged() {
    return files.stream().anyMatch(MappedArray::isPaged);
  }

  /** Throws if one of the files has changed. */
  public void checkUnchanged() {
    files.forEach(MappedArray::checkUnchanged);
  }

  /** Where element 0 would be, for an array that starts with element {@code first}. */
  private static long origin(@Nullable MappedArray array, long first) {
    return array == null ? 0 : array.address() - first * array.stored().dtype().bytes();
  }

  public static long addressOf(@Nullable MappedArray array) {
    return array == null ? 0 : array.address();
  }

  private static boolean isWide(MappedArray array) {
    return array.stored().dtype() == DType.INT64;
  }

  public long offset(long node) {
    return Memory.getIndex(offsets, node, wideOffsets);
  }

  public long source(long edge) {
    return Memory.getIndex(sources, edge, wideIds);
  }

  /** An edge's id within its type, whose ids are below {@code limit}. */
  public long id(long edge, long limit) {
    return edgeIds == null ? edge : idBelow(edgeIds, edge - firstEdge, limit);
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
  private long firstOfSource(long begin, long end, long source) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += Branchless.ifLess(source(low + (size >> 1)), source, size - (size >> 1));
    }
    return low;
  }

  /** {@code sorted} says that each column is in order of source within a type. */
  public boolean hasEdge(int type, long source, long destination, boolean sorted) {
    long begin = offset(destination);
    long end = offset(destination + 1);
    checkInRange(indptr, checkColumn(begin, end));
    if (types != null) {
      begin = firstOfType(begin, end, type);
      end = firstOfType(begin, end, type + 1);
    }
    if (sorted) {
      begin = firstOfSource(begin, end, source);
      end = Math.min(end, begin + 1);
    }
    while (begin < end && source(begin) != source) {
      begin++;
    }
    return begin < end;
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
    return begin | end | (begin - firstEdge) | (end - begin) | (endEdge - end);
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
