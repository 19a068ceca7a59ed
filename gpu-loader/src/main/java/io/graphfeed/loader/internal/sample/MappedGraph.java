package io.graphfeed.loader.internal.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.graph.NodeTimes;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The mapped arrays that sampling reads, and the searches in them.
 *
 * <p>Ids and offsets read from a mapped file are range-checked before they address memory, because
 * a file that changes under the mapping can hold anything.
 */
public final class MappedGraph {
  public final MappedArray indptr;
  public final MappedArray indices;
  public final @Nullable MappedArray types;
  public final @Nullable MappedArray edgeIds;
  public final @Nullable MappedArray seeds;
  public final @Nullable MappedArray labels;
  public final @Nullable MappedArray negatives;
  public final @Nullable MappedArray heldOut;

  // Each is 0 unless the recipe reads it.
  final long times;
  public final long weights;
  public final long seedTimes;
  public final long nodeTimes;
  public final long rowsByTime;

  public final boolean wideIds;
  final boolean wideOffsets;
  private final long typesAddress;
  private final int typeBytes;

  public MappedGraph(BatchRecipe recipe, OpenFiles files) {
    SamplingArrays arrays = recipe.arrays;
    Function<@Nullable StoredArray, @Nullable MappedArray> map =
        array -> array == null ? null : files.mapped(array);
    indptr = files.mapped(arrays.indptr());
    indices = files.mapped(arrays.edges().sources());
    types = map.apply(arrays.edges().types());
    edgeIds = map.apply(arrays.edges().ids());
    seeds = map.apply(arrays.seeds());
    labels = map.apply(arrays.labels());
    negatives = map.apply(arrays.negatives());
    heldOut = map.apply(arrays.heldOut());
    times = addressOf(map.apply(arrays.edges().times()));
    weights = addressOf(map.apply(arrays.edges().weights()));
    seedTimes = addressOf(map.apply(arrays.seedTimes()));
    NodeTimes timedNodes = arrays.nodeTimes();
    nodeTimes = timedNodes == null ? 0 : files.mapped(timedNodes.times()).address();
    rowsByTime = timedNodes == null ? 0 : files.mapped(timedNodes.rowsByTime()).address();
    wideIds = isWide(indices);
    wideOffsets = isWide(indptr);
    typesAddress = addressOf(types);
    typeBytes = types == null ? 0 : types.stored().dtype().bytes();
  }

  private static long addressOf(@Nullable MappedArray array) {
    return array == null ? 0 : array.address();
  }

  static boolean isWide(MappedArray array) {
    return array.stored().dtype() == DType.INT64;
  }

  public long offset(long node) {
    return Memory.getIndex(indptr.address(), node, wideOffsets);
  }

  public long source(long edge) {
    return Memory.getIndex(indices.address(), edge, wideIds);
  }

  int type(long edge) {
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

  // The searches halve without a branch, since each step is a coin toss.

  /** The first of these edges whose type is at least {@code type}, or their end. */
  public long firstOfType(long begin, long end, int type) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += (size - (size >> 1)) & (((long) type(low + (size >> 1)) - type) >> 63);
    }
    return low;
  }

  /** Likewise by time. */
  long firstAtTime(long begin, long end, long time) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += Memory.getLong(times, low + (size >> 1)) < time ? size - (size >> 1) : 0;
    }
    return low;
  }

  /** Likewise by source. */
  public long firstOfSource(long begin, long end, long source) {
    long low = begin;
    for (long size = end - begin; size > 0; size >>= 1) {
      low += (size - (size >> 1)) & ((source(low + (size >> 1)) - source) >> 63);
    }
    return low;
  }

  /** Negative unless these offsets are a column of the graph. */
  public long checkColumn(long begin, long end) {
    return begin | end | (end - begin) | (indices.length() - end);
  }

  /** One element of an array of ids, which must be below {@code limit}. */
  public static long idBelow(MappedArray array, long index, long limit) {
    long id = Memory.getIndex(array.address(), index, isWide(array));
    checkInRange(array, id | (limit - 1 - id));
    return id;
  }

  public static void checkInRange(MappedArray array, long negativeIfBad) {
    if (negativeIfBad < 0) {
      array.checkUnchanged();
      throw DatasetException.damaged(array.stored().file(), "it points outside the graph");
    }
  }
}
