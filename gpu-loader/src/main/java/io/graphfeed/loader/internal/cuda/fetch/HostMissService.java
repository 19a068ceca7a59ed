package io.graphfeed.loader.internal.cuda.fetch;

import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.FOUND;
import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.KEPT;
import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.STAGED;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.CudaSlot;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.DiskRowSource;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RamCache;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;

/**
 * One fetch's exchange with the host, for features that are mapped or on disk. The GPU lists its
 * misses in pinned memory. The host stages the rows that the RAM cache lacks too, and answers with
 * slots. Kernels then read both places and fill the RAM cache, so the host copies no cached row.
 */
final class HostMissService {
  private final FetchQueue lane;
  private final List<CacheLookup> lookups;
  private final OpenFiles files;
  private final BatchRows misses;
  private final List<Source> sources;
  // By source; pinned ones have none.
  private final GpuMemory[] staging;
  // The indexes of the sources on disk.
  private final List<Integer> onDisk;
  private final long[] diskTargets;

  HostMissService(CudaBackend backend, Scope owner, List<CacheLookup> lookups) {
    this.lane = backend.lane;
    this.lookups = lookups;
    this.files = backend.files;
    misses = backend.layout().newRows(this);
    sources = backend.layout().caches().sources();
    staging = new GpuMemory[sources.size()];
    for (int i = 0; i < staging.length; i++) {
      Source source = sources.get(i);
      if (source.on() != Placement.PINNED) {
        long bytes = lookups.get(source.group()).capacity * source.array().rowBytes();
        staging[i] = owner.own(GpuMemory.pinned(backend.gpu, bytes));
      }
    }
    onDisk =
        IntStream.range(0, staging.length)
            .filter(i -> sources.get(i).on() == Placement.DISK)
            .boxed()
            .toList();
    diskTargets = onDisk.stream().mapToLong(i -> staging[i].hostAddress()).toArray();
  }

  /**
   * Once the question has arrived, and in the RAM cache's turn. Lists what the disk must supply.
   */
  void lookUp(FetchRequest request, CudaSlot slot, DiskRowSource disk) {
    for (int group = 0; group < lookups.size(); group++) {
      misses.of(group).view(lookups.get(group).exchange.hostQuestion, true, request.misses(group));
    }
    RamCache cache = lane.ramCache;
    if (cache != null) {
      slot.showRows();
      cache.foresee(slot.rows, slot.upcomingRows);
    }
    for (int group : disk.groups) {
      if (cache != null && cache.holds(group)) {
        answer(cache.policy(group), group, disk.misses(group));
      } else {
        disk.misses(group).of(misses.of(group));
      }
    }
  }

  private void answer(EvictionPolicy policy, int group, RowCopyList fromDisk) {
    RowList rows = misses.of(group);
    MissExchange exchange = lookups.get(group).exchange;
    long slots = exchange.onHost(FOUND);
    long staged = exchange.onHost(STAGED);
    fromDisk.reset(policy.access(rows, slots, exchange.onHost(KEPT)));
    for (int i = 0; i < rows.count(); i++) {
      int row =
          Memory.getInt(slots, i) == EvictionPolicy.NONE ? fromDisk.count() : EvictionPolicy.NONE;
      Memory.putInt(staged, i, row);
      if (row != EvictionPolicy.NONE) {
        fromDisk.add(rows.row(i), row);
      }
    }
  }

  void stage(DiskRowSource disk, RowGather gather, BatchCounters counters) {
    if (!onDisk.isEmpty()) {
      disk.read(misses, diskTargets, counters);
    }
    for (int i = 0; i < staging.length; i++) {
      Source source = sources.get(i);
      if (source.on() == Placement.CPU) {
        files.gather(source.array(), misses.of(source.group()), gather, staging[i].hostAddress());
      }
    }
  }

  /** Brings the missed rows of the source at this index to the batch. */
  void queueMisses(int index, GatherKernel.Feature feature, CUstream stream) {
    Source source = sources.get(index);
    CacheLookup lookup = lookups.get(source.group());
    MissExchange exchange = lookup.exchange;
    GatherKernel staged = lookup.misses(index);
    if (source.on() == Placement.DISK && exchange.answers != 0) {
      GpuMemory slots = lane.ramRows.get(onDisk.indexOf(index));
      lookup.misses(index).fromSlots(exchange.onDevice(FOUND)).queue(slots, feature, stream);
      staged.fromSlots(exchange.onDevice(STAGED)).storingIn(slots, exchange.onDevice(KEPT));
    }
    staged.queue(staging[index], feature, stream);
  }
}
