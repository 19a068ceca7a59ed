package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.cache.GpuRowCache;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.Structs;
import io.graphfeed.loader.internal.cuda.sample.SamplingWorkspace;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import jcuda.driver.CUstream;

/**
 * One fetch's scratch memory for one feature group: the {@code Lookup} of {@code cache.cu}. It
 * splits the group's rows into hits and misses; with no GPU cache, all are misses.
 */
final class CacheLookup {
  /** What {@link #write} writes. */
  static final long BYTES = GpuRowCache.Part.BYTES + 19 * Long.BYTES;

  private static final long SWAPS_BYTES = 2L * LookaheadWindow.RANKS * Integer.BYTES + 40;
  private static final long MOST_BUCKETS = 1 << 14;
  private static final long ROWS_PER_BUCKET = 16;

  final long capacity;
  final MissExchange exchange;

  private final Gpu gpu;
  private final FetchQueue lane;
  private final FetchRequest request;
  private final int group;
  private final long buckets;
  private final long bucketSizes;
  private final long rows;
  private final long missed;
  private final long found;
  private final long missedAt;
  private final long kept;
  private final long[] fields;

  CacheLookup(CudaBackend backend, Scope owner, FetchRequest request, int group, long capacity) {
    this.gpu = backend.gpu;
    this.lane = backend.lane;
    this.request = request;
    this.group = group;
    this.capacity = capacity;
    PlacementPlan layout = backend.layout();
    exchange = new MissExchange(gpu, owner, layout.caches(), group, capacity);
    FeatureGroup features = layout.groups().get(group).features();
    boolean cached = layout.caches().gpu().size(group) > 0;
    boolean sorts =
        cached || layout.featuresOn(Placement.PINNED).stream().anyMatch(f -> f.group() == group);
    long wanted = Math.max(1, Math.min(MOST_BUCKETS, capacity / ROWS_PER_BUCKET));
    int shift = Sizes.bitsFor(features.rowCount() / wanted);
    buckets = sorts ? (features.rowCount() >> shift) + 1 : 0;

    long missList = sorts ? Integer.BYTES * capacity : 0;
    long cacheList = cached ? Integer.BYTES * capacity : 0;
    long bucketList = Integer.BYTES * buckets;
    long rowsBytes = Long.BYTES * capacity;
    long bytes =
        rowsBytes + SWAPS_BYTES + 5 * missList + 2 * bucketList + 3 * cacheList + cacheList / 2;
    // The lists with the widest elements come first, so that all are aligned.
    rows = owner.own(gpu.space().demand(bytes, "a batch")).address();
    missed = rows + rowsBytes;
    long outcomes = missed + 2 * missList;
    long swaps = outcomes + 2 * missList;
    missedAt = swaps + SWAPS_BYTES;
    bucketSizes = missedAt + missList;
    long bucketStarts = bucketSizes + bucketList;
    found = bucketStarts + bucketList;
    kept = found + cacheList;
    long victims = kept + cacheList;
    long residentRanks = victims + cacheList;
    fields =
        new long[] {
          Structs.flag(layout.groups().get(group).wideIds()),
          Structs.flag(features.distinct()),
          capacity,
          rows,
          buckets,
          shift,
          bucketSizes,
          bucketStarts,
          outcomes,
          missed,
          missedAt,
          swaps,
          found,
          kept,
          residentRanks,
          victims,
          exchange.question,
          exchange.pinnedAnswers,
          exchange.answers
        };
  }

  /** The fields after the request. The cache's change when it shrinks. */
  void write(long address) {
    lane.part(group).write(address);
    for (int i = 0; i < fields.length; i++) {
      Memory.putLong(address + GpuRowCache.Part.BYTES, i, fields[i]);
    }
  }

  private boolean cached() {
    return lane.part(group).slots() > 0;
  }

  /** Each of the batch's rows from a whole feature. */
  GatherKernel allRows() {
    return new GatherKernel(gpu, request.rowCountAddress(group), capacity).fromRows(rows);
  }

  /** Whether misses are listed in order of row. Otherwise all rows are misses, as they come. */
  boolean sorts() {
    return buckets > 0;
  }

  /** Before the lookup. */
  void queueEmptyBuckets(CUstream stream) {
    if (sorts()) {
      SamplingWorkspace.fill(bucketSizes, Integer.BYTES * buckets, 0, stream);
    }
  }

  /** Comes before the source's misses, which take over some of the slots. */
  void queueHits(int source, GatherKernel.Feature feature, CUstream stream) {
    if (cached() && lane.unified != null) {
      allRows()
          .through(lane.part(group).cells(), lane.unified.holders(lane.place, source))
          .queue(GpuMemory.at(0), feature, stream);
    } else if (cached()) {
      allRows().fromSlots(found).queue(lane.gpuCache.rows(source), feature, stream);
    }
  }

  /** The misses, from consecutive rows, to their places in the batch and in the GPU cache. */
  GatherKernel misses(int source) {
    GatherKernel copy =
        new GatherKernel(gpu, request.missCountAddress(group), capacity)
            .toSlots(sorts() ? missedAt : 0);
    return cached() && lane.unified == null
        ? copy.storingIn(lane.gpuCache.rows(source), kept)
        : copy;
  }

  /** The same from a whole feature. */
  GatherKernel missedRows(int source) {
    return misses(source).fromRows(sorts() ? missed : rows);
  }
}
