package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RamLookup;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.CUstream;

/**
 * Pinned memory for the rows that one fetch reads for later batches. A kernel copies them to their
 * slots in the RAM cache, since only the stream's order says when earlier batches have left those.
 */
final class StagedAhead {
  private final Gpu gpu;
  private final RamLookup lookup;
  // By group: the number of rows as int64, and then each one's slot as int32.
  private final Map<Integer, GpuMemory> lists = new HashMap<>();
  private final GpuMemory[] rows;

  /** By feature: the host's address of the rows. */
  final long[] addresses;

  StagedAhead(Gpu gpu, Scope owner, FeatureCaches plan, RamLookup lookup) {
    this.gpu = gpu;
    this.lookup = lookup;
    rows = new GpuMemory[plan.features().size()];
    addresses = new long[rows.length];
    for (HostFeature feature : plan.features(HostFeature::behindRamCache)) {
      long most = lookup.mostRowsAhead(feature.group());
      if (most > 0) {
        long listBytes = Long.BYTES + Integer.BYTES * most;
        lists.computeIfAbsent(
            feature.group(), group -> owner.own(GpuMemory.pinned(gpu, listBytes)));
        rows[feature.index()] = owner.own(GpuMemory.pinned(gpu, most * feature.rowBytes()));
        addresses[feature.index()] = rows[feature.index()].hostAddress();
      }
    }
  }

  /** Call it after the lookup has run. */
  void listSlots(int group) {
    GpuMemory list = lists.get(group);
    if (list != null) {
      RowList ahead = lookup.rowsAhead(group);
      Memory.putLong(list.hostAddress(), 0, ahead.count());
      Memory.copy(
          ahead.places(), list.hostAddress() + Long.BYTES, (long) Integer.BYTES * ahead.count());
    }
  }

  /** Must come after the gathers that read the slots. */
  void queueStores(HostFeature feature, GpuMemory slots, CUstream stream) {
    GpuMemory list = lists.get(feature.group());
    if (list != null) {
      new GatherKernel(gpu, list.address(), lookup.mostRowsAhead(feature.group()))
          .toSlots(list.address() + Long.BYTES)
          .queue(rows[feature.index()], slots, feature.rowBytes(), stream);
    }
  }
}
