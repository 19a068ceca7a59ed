package io.graphfeed.loader.internal.cuda.fetch;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cuda.CudaSlot;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.sample.DeviceSample;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.List;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * All that {@code cache.cu} is told about a fetch, in pinned memory and on the device. It names the
 * batch, so that one recorded graph serves any slot, and brings the counts back. It holds each
 * group's {@code Counts}, the {@code LookaheadWindow}, each group's {@code RowList}s, their {@code
 * Lookup}s, and where each feature's rows go.
 */
final class FetchRequest {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;
  private static final long PAIR_BYTES = 2 * Long.BYTES;
  private static final long COUNTS_BYTES = 3 * Long.BYTES;
  private static final long LISTS_BYTES = LookaheadWindow.BITS * PAIR_BYTES;
  private static final long REQUEST_BYTES = 3 * Long.BYTES;
  private static final long LOOKUP_BYTES = REQUEST_BYTES + CacheLookup.BYTES;
  // Indexes of the window's int64 words.
  private static final int STALE_MASK = 0;
  private static final int HALVINGS = 1;
  private static final int BATCH_COUNT = 2;
  private static final int MASKS = 3;
  private static final int URGENCY = MASKS + LookaheadWindow.BITS;

  private final Gpu gpu;
  private final List<PlacementPlan.Group> groups;
  private final int place;
  // Offsets in bytes.
  private final long window;
  private final long lists;
  private final long lookups;
  private final long targets;
  private final long end;
  private final long host;
  private final long device;

  /** {@code place} is the GPU's in a unified cache. */
  FetchRequest(Gpu gpu, Scope owner, PlacementPlan layout, int place) {
    this.place = place;
    this.gpu = gpu;
    this.groups = layout.groups();
    window = groups.size() * COUNTS_BYTES;
    lists = window + (URGENCY + LookaheadWindow.BITS) * (long) Long.BYTES;
    lookups = lists + groups.size() * LISTS_BYTES;
    targets = lookups + groups.size() * LOOKUP_BYTES;
    end = targets + (long) Long.BYTES * layout.features().size();
    // The counts come back after the end, apart from the zeros that are sent.
    host = owner.own(GpuMemory.pinned(gpu, end + window)).hostAddress();
    device = owner.own(gpu.space().demand(end, "a batch")).address();
    for (int group = 0; group < groups.size(); group++) {
      long request = host + lookups + group * LOOKUP_BYTES;
      Memory.putLong(request, 0, rowCountAddress(group));
      Memory.putLong(request, 1, device + window);
      Memory.putLong(request, 2, device + lists + group * LISTS_BYTES);
    }
  }

  /** {@code coming} has just advanced to this batch. */
  void write(CudaSlot batch, LookaheadWindow coming, List<CacheLookup> scratch, long[] features) {
    for (int feature = 0; feature < features.length; feature++) {
      Memory.putLong(host + targets, feature, features[feature]);
    }
    long words = host + window;
    Memory.putLong(words, STALE_MASK, coming.staleMask());
    Memory.putLong(words, HALVINGS, coming.halvesCounts() ? 1 : 0);
    int batches = 0;
    writeBatch(batches++, batch.sample, coming.ownMask());
    for (int position = 0; position < batch.upcoming.size(); position++) {
      if (coming.arrival(position) != 0) {
        writeBatch(batches++, batch.upcoming.get(position).sample, coming.arrival(position));
      }
    }
    Memory.putLong(words, BATCH_COUNT, batches);
    for (int bit = 0; bit < LookaheadWindow.BITS; bit++) {
      Memory.putLong(words, URGENCY + bit, coming.urgency(bit));
    }
    for (int group = 0; group < groups.size(); group++) {
      scratch.get(group).write(host + lookups + group * LOOKUP_BYTES + REQUEST_BYTES);
    }
  }

  private void writeBatch(int index, DeviceSample sample, int mask) {
    Memory.putLong(host + window, MASKS + index, mask);
    for (int group = 0; group < groups.size(); group++) {
      long list = host + lists + group * LISTS_BYTES + index * PAIR_BYTES;
      Memory.putLong(list, 0, sample.rowBase(groups.get(group).inRecipe()));
      Memory.putLong(list, 1, sample.rowSpanAddress(groups.get(group).inRecipe()));
    }
  }

  void uploadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyHtoDAsync(Driver.device(device), Driver.host(host), end, stream),
        "cuMemcpyHtoDAsync");
  }

  /** Queues a kernel of {@code cache.cu} for all groups, of which none has more items than this. */
  void launchAsync(String kernel, long items, CUstream stream) {
    int blocks = gpu.kernels().blocks(items, BLOCKS_PER_MULTIPROCESSOR, kernel);
    long[] struct = {device + lookups, place + 1L};
    gpu.kernels().launchAsync(kernel, blocks, groups.size(), stream, struct);
  }

  void downloadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyDtoHAsync(
            Driver.host(host + end), Driver.device(device), window, stream),
        "cuMemcpyDtoHAsync");
  }

  /** Where kernels find the address that a feature's rows go to. */
  long featureCell(int feature) {
    return device + targets + (long) Long.BYTES * feature;
  }

  long rowCountAddress(int group) {
    return device + group * COUNTS_BYTES;
  }

  long missCountAddress(int group) {
    return rowCountAddress(group) + Long.BYTES;
  }

  int rows(int group) {
    return (int) Memory.getLong(host + end + group * COUNTS_BYTES, 0);
  }

  int misses(int group) {
    return (int) Memory.getLong(host + end + group * COUNTS_BYTES, 1);
  }

  int peerHits(int group) {
    return (int) Memory.getLong(host + end + group * COUNTS_BYTES, 2);
  }
}
