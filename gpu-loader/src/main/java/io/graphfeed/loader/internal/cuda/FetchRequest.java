package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.Window;
import java.util.List;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The {@code Request} of {@code cache.cu}, in pinned memory and on the device. It names the batch
 * to fetch, so that one recorded graph serves any slot, and brings the counts back.
 */
final class FetchRequest {
  // Indexes of int64 words.
  private static final int ROWS = 0;
  private static final int MISSES = 1;
  private static final int OWN = 2;
  private static final int LIST_WORDS = 3;
  private static final int STALE_MASK = OWN + LIST_WORDS;
  private static final int HALVINGS = STALE_MASK + 1;
  private static final int ARRIVAL_COUNT = HALVINGS + 1;
  private static final int ARRIVALS = ARRIVAL_COUNT + 1;
  private static final int URGENCY = ARRIVALS + Window.MAX_BATCHES * LIST_WORDS;
  private static final long BYTES = (URGENCY + Window.BITS) * (long) Long.BYTES;
  private static final long RESULT_BYTES = OWN * (long) Long.BYTES;

  private final long host;
  private final long device;

  FetchRequest(Gpu gpu, Scope owner) {
    host = owner.own(GpuMemory.pinned(gpu, BYTES + RESULT_BYTES)).hostAddress();
    device = owner.own(gpu.space().demand(BYTES, "a batch")).address();
  }

  /** The window has just advanced to this batch. */
  void write(CudaSlot batch, List<CudaSlot> upcoming, Window window) {
    writeList(OWN, batch, window.ownMask());
    Memory.putLong(host, STALE_MASK, window.staleMask());
    Memory.putLong(host, HALVINGS, window.halvesCounts() ? 1 : 0);
    int arrivals = 0;
    for (int position = 0; position < upcoming.size(); position++) {
      if (window.arrival(position) != 0) {
        writeList(
            ARRIVALS + LIST_WORDS * arrivals++, upcoming.get(position), window.arrival(position));
      }
    }
    Memory.putLong(host, ARRIVAL_COUNT, arrivals);
    for (int bit = 0; bit < Window.BITS; bit++) {
      Memory.putLong(host, URGENCY + bit, window.urgency(bit));
    }
  }

  private void writeList(long word, CudaSlot batch, int mask) {
    Memory.putLong(host, word, batch.sample.nodes());
    Memory.putLong(host, word + 1, batch.sample.nodeCountAddress());
    Memory.putLong(host, word + 2, mask);
  }

  void uploadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyHtoDAsync(Driver.device(device), Driver.host(host), BYTES, stream),
        "cuMemcpyHtoDAsync");
  }

  void downloadAsync(CUstream stream) {
    check(
        JCudaDriver.cuMemcpyDtoHAsync(
            Driver.host(host + BYTES), Driver.device(device), RESULT_BYTES, stream),
        "cuMemcpyDtoHAsync");
  }

  long address() {
    return device;
  }

  long rowCountAddress() {
    return device + Long.BYTES * (long) ROWS;
  }

  long missCountAddress() {
    return device + Long.BYTES * (long) MISSES;
  }

  int misses() {
    return (int) Memory.getLong(host + BYTES, MISSES);
  }
}
