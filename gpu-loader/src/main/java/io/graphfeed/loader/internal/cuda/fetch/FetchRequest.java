package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.sample.DeviceSample;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.List;
import jcuda.driver.CUstream;

/**
 * The arguments of {@code cache.cu}'s kernels for one fetch, in pinned memory and on the device.
 * They name the batch, so that one recorded graph serves any batch slot, and they bring the counts
 * back. In order, they are each group's {@code Counts}, the {@code Window}, each group's {@code
 * RowList}s, their {@code Lookup}s, and where each feature's rows go.
 */
final class FetchRequest {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;
  private static final long PAIR_BYTES = 2 * Long.BYTES;
  private static final long COUNTS_BYTES = 3 * Long.BYTES;
  private static final long LISTS_BYTES = LookaheadWindow.GPU_BITS * PAIR_BYTES;
  private static final long REQUEST_BYTES = 3 * Long.BYTES;
  private static final long LOOKUP_BYTES = REQUEST_BYTES + CacheLookup.BYTES;
  // Indexes of the window's int64 words.
  private static final int STALE_MASK = 0;
  private static final int HALVINGS = 1;
  private static final int BATCH_COUNT = 2;
  private static final int MASKS = 3;
  private static final int URGENCY = MASKS + LookaheadWindow.GPU_BITS;

  private final Gpu gpu;
  private final List<PlacementPlan.Group> groups;
  private final int poolIndex;
  // Offsets in bytes.
  private final long window;
  private final long lists;
  private final long lookups;
  private final long targets;
  private final long end;
  private final long host;
  private final long device;

  /** {@code poolIndex} is the GPU's index among those of a unified cache. */
  FetchRequest(Gpu gpu, Scope owner, PlacementPlan placement, int poolIndex) {
    this.poolIndex = poolIndex;
    this.gpu = gpu;
    this.groups = placement.groups();
    window = groups.size() * COUNTS_BYTES;
    lists = window + (URGENCY + LookaheadWindow.GPU_BITS) * (long) Long.BYTES;
    lookups = lists + groups.size() * LISTS_BYTES;
    targets = lookups + groups.size() * LOOKUP_BYTES;
    end = targets + (long) Long.BYTES * placement.features().size();
    // The counts come back after the end, apart from the zeros that are sent.
    host = owner.own(GpuMemory.pinned(gpu, end + window)).hostAddress();
    device = owner.own(gpu.memory().demand(end, "a batch")).address();
    for (int group = 0; group < groups.size(); group++) {
      long request = host + lookups + group * LOOKUP_BYTES;
      Memory.putLong(request, 0, rowCountAddress(group));
      Memory.putLong(request, 1, device + window);
      Memory.putLong(request, 2, device + lists + group * LISTS_BYTES);
    }
  }

  /** {@code coming} has just advanced to this batch. */
  void write(
      FetchableBatch batch, LookaheadWindow coming, List<CacheLookup> scratch, long[] features) {
    for (int feature = 0; feature < features.length; feature++) {
      Memory.putLong(host + targets, feature, features[feature]);
    }
    long words = host + window;
    Memory.putLong(words, STALE_MASK, coming.staleMask());
    Memory.putLong(words, HALVINGS, coming.halvesCounts() ? 1 : 0);
    int batches = 0;
    writeBatch(batches++, batch.sample(), coming.ownMask());
    for (int position = 0; position < batch.upcoming().size(); position++) {
      if (coming.newMask(position) != 0) {
        writeBatch(batches++, batch.upcoming().get(position).sample(), coming.newMask(position));
      }
    }
    Memory.putLong(words, BATCH_COUNT, batches);
    for (int bit = 0; bit < LookaheadWindow.GPU_BITS; bit++) {
      Memory.putLong(words, URGENCY + bit, coming.urgency(bit));
    }
    for (int group = 0; group < groups.size(); group++) {
      scratch.get(group).write(host + lookups + group * LOOKUP_BYTES + REQUEST_BYTES);
    }
  }

  private void writeBatch(int index, DeviceSample sample, long mask) {
    Memory.putLong(host + window, MASKS + index, mask);
    for (int group = 0; group < groups.size(); group++) {
      long list = host + lists + group * LISTS_BYTES + index * PAIR_BYTES;
      Memory.putLong(list, 0, sample.rowBase(groups.get(group).inRecipe()));
      Memory.putLong(list, 1, sample.rowSpanAddress(groups.get(group).inRecipe()));
    }
  }

  void uploadAsync(CUstream stream) {
    CudaStreams.uploadAsync(host, device, end, stream);
  }

  /** Queues a kernel of {@code cache.cu} for all groups, of which none needs more threads. */
  void launchAsync(String kernel, long threads, CUstream stream) {
    int blocks = gpu.kernels().blocks(threads, BLOCKS_PER_MULTIPROCESSOR, kernel);
    long[] struct = {device + lookups, poolIndex + 1L};
    gpu.kernels().launchAsync(kernel, blocks, groups.size(), stream, struct);
  }

  void downloadAsync(CUstream stream) {
    CudaStreams.downloadAsync(device, host + end, window, stream);
  }

  /** Where kernels find the address that a feature's rows go to. */
  long targetPointer(int feature) {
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
