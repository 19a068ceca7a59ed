package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.BatchCounters;
import io.graphfeed.loader.internal.cache.Moves;
import io.graphfeed.loader.internal.cache.Policy;
import io.graphfeed.loader.internal.cache.RamCache;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.host.DiskFetch;
import io.graphfeed.loader.internal.host.OpenFiles;
import io.graphfeed.loader.internal.host.RowGather;
import io.graphfeed.loader.internal.place.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jcuda.driver.CUstream;

/**
 * One fetch's exchange with the host, for features that are mapped or on disk. The GPU lists its
 * misses in pinned memory. The host stages the rows that the RAM cache lacks too, and answers with
 * slots. Kernels then read both places and fill the RAM cache, so the host copies no cached row.
 */
final class HostService {
  /** An int32 per miss, which the host writes and a kernel brings to the device. */
  private record Answer(GpuMemory onHost, GpuMemory onDevice) {}

  private final FetchLane lane;
  private final CacheLookup lookup;
  private final OpenFiles files;
  private final GpuMemory wanted;
  private final RowList misses = new RowList(this);
  // A miss's slot in the RAM cache, its row in the staging memory, and the slot to store it in.
  private final Answer found;
  private final Answer staged;
  private final Answer kept;
  private final Map<StoredArray, GpuMemory> staging = new HashMap<>();
  private final List<StoredArray> mapped;
  private final List<StoredArray> onDisk;
  private final long[] diskTargets;

  HostService(CudaBackend backend, Scope owner, CacheLookup lookup, long capacity) {
    Gpu gpu = backend.gpu;
    this.lane = backend.lane;
    this.lookup = lookup;
    this.files = backend.files;
    wanted = owner.own(GpuMemory.pinned(gpu, Long.BYTES * capacity));
    long answered = lane.ramCache == null ? 0 : capacity;
    found = answer(gpu, owner, answered);
    staged = answer(gpu, owner, answered);
    kept = answer(gpu, owner, answered);
    mapped = arraysOn(backend.layout(), Placement.CPU);
    onDisk = arraysOn(backend.layout(), Placement.DISK);
    for (List<StoredArray> arrays : List.of(mapped, onDisk)) {
      arrays.forEach(
          array ->
              staging.put(array, owner.own(GpuMemory.pinned(gpu, capacity * array.rowBytes()))));
    }
    diskTargets = onDisk.stream().mapToLong(array -> stagingOf(array).hostAddress()).toArray();
  }

  private static List<StoredArray> arraysOn(Layout layout, Placement placement) {
    return layout.featuresOn(placement).stream().map(Layout.Placed::array).toList();
  }

  private static Answer answer(Gpu gpu, Scope owner, long count) {
    return new Answer(
        owner.own(GpuMemory.pinned(gpu, Integer.BYTES * count)),
        owner.own(gpu.space().demand(Integer.BYTES * count, "a batch")));
  }

  private GpuMemory stagingOf(StoredArray array) {
    return Objects.requireNonNull(staging.get(array));
  }

  void queueQuestion(CUstream stream) {
    lookup.misses().queue(GpuMemory.at(lookup.missedRows()), wanted, Long.BYTES, stream);
  }

  /**
   * Once the question has arrived, and in the RAM cache's turn. Lists what the disk must supply.
   */
  void lookUp(int missCount, RowList batch, List<RowList> upcoming, Moves fromDisk) {
    misses.view(wanted.hostAddress(), true, missCount);
    RamCache cache = lane.ramCache;
    if (cache == null) {
      fromDisk.of(misses);
      return;
    }
    long slots = found.onHost.hostAddress();
    cache.policy().foresee(batch, upcoming);
    fromDisk.reset(cache.policy().access(misses, slots, kept.onHost.hostAddress()));
    for (int i = 0; i < missCount; i++) {
      int row = Memory.getInt(slots, i) == Policy.NONE ? fromDisk.count() : Policy.NONE;
      Memory.putInt(staged.onHost.hostAddress(), i, row);
      if (row != Policy.NONE) {
        fromDisk.add(misses.row(i), row);
      }
    }
  }

  void stage(Moves fromDisk, DiskFetch disk, RowGather gather, BatchCounters counters) {
    if (!onDisk.isEmpty()) {
      disk.read(fromDisk, misses.count(), diskTargets, counters);
    }
    for (int i = 0; i < mapped.size(); i++) {
      StoredArray array = mapped.get(i);
      files.checkUnchanged();
      gather.copy(
          files.mapped(array).address(),
          array.rowBytes(),
          wanted.hostAddress(),
          true,
          misses.count(),
          stagingOf(array).hostAddress());
      files.checkUnchanged();
    }
  }

  void queueAnswers(CUstream stream) {
    if (lane.ramCache != null) {
      for (Answer answer : List.of(found, staged, kept)) {
        lookup.misses().queue(answer.onHost, answer.onDevice, Integer.BYTES, stream);
      }
    }
  }

  /** Brings one feature's missed rows to the batch. */
  void queueMisses(StoredArray array, GpuMemory batch, CUstream stream) {
    long rowBytes = array.rowBytes();
    RowCopy toBatch = lookup.missesToBatch();
    if (lane.ramCache == null || !onDisk.contains(array)) {
      toBatch.queue(stagingOf(array), batch, rowBytes, stream);
      return;
    }
    GpuMemory slots = lane.ramRows.get(onDisk.indexOf(array));
    toBatch.fromSlots(found.onDevice.address()).queue(slots, batch, rowBytes, stream);
    toBatch.fromSlots(staged.onDevice.address()).queue(stagingOf(array), batch, rowBytes, stream);
    lookup.missesFromBatch().toSlots(kept.onDevice.address()).queue(batch, slots, rowBytes, stream);
  }
}
