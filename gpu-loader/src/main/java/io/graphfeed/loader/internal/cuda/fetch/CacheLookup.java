package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cuda.cache.GpuRowCache;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.Structs;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import jcuda.driver.CUstream;

/**
 * The device scratch memory in which one fetch splits one feature group's rows into hits and
 * misses. It mirrors the {@code Lookup} of {@code cache.cu}, and builds the gathers that follow.
 * With no GPU cache, all rows are misses.
 */
final class CacheLookup {
  /** The size of what {@link #write} writes. */
  static final long BYTES = 24 * Long.BYTES;

  private static final long SWAPS_BYTES = 2L * LookaheadWindow.PRIORITIES * Integer.BYTES + 40;
  private static final long MOST_BUCKETS = 1 << 14;
  private static final long ROWS_PER_BUCKET = 16;

  final long capacity;
  final MissExchange exchange;

  private final Gpu gpu;
  private final FetchQueue queue;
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

  CacheLookup(FetchContext context, Scope owner, FetchRequest request, int group, long capacity) {
    this.gpu = context.gpu();
    this.queue = context.queue();
    this.request = request;
    this.group = group;
    this.capacity = capacity;
    PlacementPlan placement = context.placement();
    FeatureCaches caches = placement.caches();
    exchange = new MissExchange(gpu, owner, caches, group, capacity);
    FeatureGroup features = placement.groups().get(group).features();
    boolean cached = caches.gpu().size(group) > 0;
    boolean sorts =
        cached || caches.features().stream().anyMatch(f -> f.group() == group && !f.servedByHost());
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
    rows = owner.own(gpu.memory().demand(bytes, "a batch")).address();
    missed = rows + rowsBytes;
    long outcomes = missed + 2 * missList;
    long swaps = outcomes + 2 * missList;
    missedAt = swaps + SWAPS_BYTES;
    bucketSizes = missedAt + missList;
    long bucketStarts = bucketSizes + bucketList;
    found = bucketStarts + bucketList;
    kept = found + cacheList;
    long victims = kept + cacheList;
    long residentPriorities = victims + cacheList;
    boolean wideIds = placement.groups().get(group).wideIds();
    fields =
        Structs.join(
            Structs.fields(
                Structs.flag(wideIds), Structs.flag(features.distinct()), capacity, rows),
            Structs.fields(buckets, shift, bucketSizes, bucketStarts, outcomes, missed, missedAt),
            Structs.fields(swaps, found, kept, residentPriorities, victims),
            Structs.fields(exchange.misses, exchange.pinnedAnswers, exchange.answers));
  }

  /** Writes the struct's fields after its request. The directory changes when the cache shrinks. */
  void write(long address) {
    GpuRowCache.Directory directory = queue.directory(group);
    Memory.putLong(address, 0, directory.entries());
    Memory.putLong(address, 1, directory.rowCount());
    Memory.putLong(address, 2, directory.rowInSlot());
    Memory.putLong(address, 3, directory.slots());
    Memory.putLong(address, 4, directory.hand());
    for (int i = 0; i < fields.length; i++) {
      Memory.putLong(address, 5L + i, fields[i]);
    }
  }

  private boolean cached() {
    return queue.directory(group).slots() > 0;
  }

  /** A gather of all the batch's rows from a whole feature. */
  GatherKernel allRows() {
    return new GatherKernel(gpu, request.rowCountAddress(group), capacity).fromRows(rows);
  }

  /** Whether misses are listed in order of row. Otherwise all rows are misses, as they come. */
  boolean sorts() {
    return buckets > 0;
  }

  /** Must come before the lookup. */
  void queueEmptyBuckets(CUstream stream) {
    if (sorts()) {
      CudaStreams.fillAsync(bucketSizes, Integer.BYTES * buckets, 0, stream);
    }
  }

  /** Gathers the hits. It must come before the misses, which take over some of their slots. */
  void queueHits(HostFeature feature, GatherKernel.Feature target, CUstream stream) {
    if (cached() && queue.unified != null) {
      long slots = queue.unified.slotTable(queue.poolIndex, feature);
      allRows()
          .through(queue.directory(group).entries(), slots)
          .queue(GpuMemory.at(0), target, stream);
    } else if (cached()) {
      allRows().fromSlots(found).queue(queue.gpuCache.rows(feature), target, stream);
    }
  }

  /** A gather of the misses, from consecutive rows to their places in the batch and the cache. */
  GatherKernel misses(HostFeature feature) {
    GatherKernel copy = new GatherKernel(gpu, request.missCountAddress(group), capacity);
    copy.toSlots(sorts() ? missedAt : 0);
    return cached() && queue.unified == null
        ? copy.storingIn(queue.gpuCache.rows(feature), kept)
        : copy;
  }

  /** A gather of the misses from a whole feature. */
  GatherKernel missedRows(HostFeature feature) {
    return misses(feature).fromRows(sorts() ? missed : rows);
  }
}
