package io.graphfeed.loader.internal.cuda.cache;

import static io.graphfeed.loader.internal.cuda.cache.GpuRowCache.ENTRY_BYTES;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.unified.GpuSlotAssigner;
import io.graphfeed.loader.internal.cache.unified.ReplicationPlan;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.features.RowSource;
import io.graphfeed.loader.internal.features.RowSources;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/**
 * Writes the most frequent rows, and their directories, to one new GPU cache or to all those of a
 * unified cache. It works in chunks, and reads each row once however many GPUs take it.
 */
public final class GpuCacheFiller implements AutoCloseable {
  private static final long CHUNK_BYTES = 32 << 20;
  // As in cache.cu: an entry's low half is its slot plus one, and its top bits are its use count.
  private static final int USES_SHIFT = 48;

  /** One GPU's part of a chunk: its directory's entries, and which chosen rows it takes. */
  private record Share(GpuRowCache cache, HostBuffer entries, RowCopyList taken) {}

  private final Scope scope = new Scope();
  private final FeatureCaches plan;
  private final RowSource source;
  private final List<Share> shares = new ArrayList<>();
  private final RowCopyList chosen = scope.own(new RowCopyList());
  private final HostBuffer chosenRows = scope.own(new HostBuffer(0));
  private final HostBuffer takenRows = scope.own(new HostBuffer(0));

  GpuCacheFiller(List<GpuRowCache> caches, FeatureCaches plan, RowSources sources) {
    this.plan = plan;
    source = scope.own(sources.open(plan.features()));
    for (GpuRowCache cache : caches) {
      shares.add(new Share(cache, scope.own(new HostBuffer(0)), scope.own(new RowCopyList())));
    }
  }

  /** Fills a cache that is not unified, with as many of the rows that were seen as fit. */
  public static void fill(
      GpuRowCache cache, FeatureCaches plan, RowCensus census, RowSources sources) {
    try (GpuCacheFiller filler = new GpuCacheFiller(List.of(cache), plan, sources);
        HostBuffer used = new HostBuffer(Long.BYTES)) {
      for (int group = 0; group < plan.groupCount(); group++) {
        long slots = cache.directory(group).slots();
        if (slots > 0) {
          long rows = Math.min(slots, census.of(group).seenRows());
          ReplicationPlan all = new ReplicationPlan(rows, 0, 0, 0);
          filler.fill(group, census.of(group), new GpuSlotAssigner(all, List.of(slots)));
          Memory.putLong(used.address(), 0, rows);
          cache.upload(used.address(), cache.directory(group).hand(), Long.BYTES);
        }
      }
    }
    GpuMemory.awaitDefaultStream();
  }

  void fill(int group, RowFrequencies uses, GpuSlotAssigner assigner) {
    long slotBytes = HostFeature.slotBytes(plan.features(), group);
    int chunkRows = (int) Math.max(1, CHUNK_BYTES / Math.max(ENTRY_BYTES, slotBytes));
    LongUnaryOperator ranks = uses.ranks();
    for (long begin = 0; begin < uses.rowCount(); begin += chunkRows) {
      RowFrequencies.checkNotInterrupted();
      int length = (int) Math.min(chunkRows, uses.rowCount() - begin);
      chosen.reset(length);
      for (Share share : shares) {
        share.entries.reserve(ENTRY_BYTES * length, 0);
        share.taken.reset(length);
      }
      for (int i = 0; i < length; i++) {
        assign(begin + i, i, ranks.applyAsLong(begin + i), uses, assigner);
      }
      uploadDirectories(group, begin, length, assigner);
      uploadRows(group, chosenRows.reserve(chosen.count() * slotBytes, 0), assigner);
    }
  }

  private void assign(
      long row, int index, long rank, RowFrequencies uses, GpuSlotAssigner assigner) {
    boolean held = assigner.assign(row, rank);
    for (int gpu = 0; gpu < shares.size(); gpu++) {
      Share share = shares.get(gpu);
      long entry =
          shares.size() > 1
              ? assigner.location(gpu)
              : ((long) uses.of(row) << USES_SHIFT) | (held ? assigner.used(gpu) : 0);
      Memory.putLong(share.entries.address(), index, entry);
      if (assigner.holds(gpu)) {
        share.taken.add(chosen.count(), share.taken.count());
      }
    }
    if (held) {
      chosen.add(row, chosen.count());
    }
  }

  private void uploadDirectories(int group, long begin, int length, GpuSlotAssigner assigner) {
    for (Share share : shares) {
      GpuRowCache.Directory directory = share.cache.directory(group);
      long bytes = directory.slots() == 0 ? 0 : ENTRY_BYTES * length;
      share.cache.upload(share.entries.address(), directory.entries() + ENTRY_BYTES * begin, bytes);
      // Only a cache that evicts needs to know each slot's row.
      if (shares.size() == 1) {
        long first = directory.rowInSlot() + Long.BYTES * (assigner.used(0) - chosen.count());
        share.cache.upload(chosen.address(), first, (long) Long.BYTES * chosen.count());
      }
    }
  }

  private void uploadRows(int group, long staging, GpuSlotAssigner assigner) {
    List<HostFeature> features = plan.features(feature -> feature.group() == group);
    long[] targets = new long[plan.features().size()];
    long next = staging;
    for (HostFeature feature : features) {
      targets[feature.index()] = next;
      next += chosen.count() * feature.rowBytes();
    }
    source.readGroup(group, chosen, targets);
    for (int gpu = 0; gpu < shares.size(); gpu++) {
      Share share = shares.get(gpu);
      long count = share.taken.count();
      for (int i = 0; count > 0 && i < features.size(); i++) {
        HostFeature feature = features.get(i);
        long rowBytes = feature.rowBytes();
        long rows = targets[feature.index()];
        if (count < chosen.count()) {
          RowGather.copy(rows, rowBytes, share.taken, null, takenRows.reserve(count * rowBytes, 0));
          rows = takenRows.address();
        }
        long first = share.cache.rows(feature).address() + (assigner.used(gpu) - count) * rowBytes;
        share.cache.upload(rows, first, count * rowBytes);
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
