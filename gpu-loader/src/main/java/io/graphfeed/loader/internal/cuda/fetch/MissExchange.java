package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.placement.FeatureCaches;

/**
 * The pinned lists through which the GPU and the host settle one feature group's misses. The GPU
 * writes the missed rows as int64. Where there is a RAM cache, the host answers with three lists of
 * an int32 for each miss. A list that is not needed has address 0.
 */
final class MissExchange {
  /** The list of each miss's slot in the RAM cache, or -1. */
  static final int FOUND = 0;

  /** The list of its row in the staging memory, or -1. */
  static final int STAGED = 1;

  /** The list of the RAM cache's slot to store it in, or -1. */
  static final int KEPT = 2;

  // Addresses for kernels, which bring the answers from pinned memory to the device.
  final long misses;
  final long pinnedAnswers;
  final long answers;

  final long missesOnHost;

  private final long capacity;

  MissExchange(Gpu gpu, Scope owner, FeatureCaches caches, int group, long capacity) {
    this.capacity = capacity;
    boolean asked = !caches.features(one -> one.group() == group && one.servedByHost()).isEmpty();
    long answerBytes = caches.ram().size(group) > 0 ? 3L * Integer.BYTES * capacity : 0;
    GpuMemory pinned =
        asked
            ? owner.own(GpuMemory.pinned(gpu, Long.BYTES * capacity + answerBytes))
            : GpuMemory.at(0);
    misses = pinned.address();
    missesOnHost = pinned.hostAddress();
    pinnedAnswers = answerBytes == 0 ? 0 : misses + Long.BYTES * capacity;
    answers =
        answerBytes == 0 ? 0 : owner.own(gpu.memory().demand(answerBytes, "a batch")).address();
  }

  long onHost(int answer) {
    return missesOnHost + Long.BYTES * capacity + Integer.BYTES * capacity * answer;
  }

  long onDevice(int answer) {
    return answers + Integer.BYTES * capacity * answer;
  }
}
