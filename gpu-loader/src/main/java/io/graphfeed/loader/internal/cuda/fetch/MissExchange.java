package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.placement.FeatureCaches;

/**
 * The lists that one group's fetch exchanges with the host. The question is the missed rows, as
 * int64. Where there is a RAM cache, three int32 answer each. A list that is not needed is at 0.
 */
final class MissExchange {
  /** The answer that is a miss's slot in the RAM cache. */
  static final int FOUND = 0;

  /** Its row in the staging memory. */
  static final int STAGED = 1;

  /** The slot to store it in. */
  static final int KEPT = 2;

  // For kernels. They bring the answers from pinned memory to the device.
  final long question;
  final long pinnedAnswers;
  final long answers;

  final long hostQuestion;

  private final long capacity;

  MissExchange(Gpu gpu, Scope owner, FeatureCaches caches, int group, long capacity) {
    this.capacity = capacity;
    boolean asked =
        caches.sources().stream()
            .anyMatch(source -> source.group() == group && source.on() != Placement.PINNED);
    long answerBytes = caches.ram().size(group) > 0 ? 3L * Integer.BYTES * capacity : 0;
    GpuMemory pinned =
        asked
            ? owner.own(GpuMemory.pinned(gpu, Long.BYTES * capacity + answerBytes))
            : GpuMemory.at(0);
    question = pinned.address();
    hostQuestion = pinned.hostAddress();
    pinnedAnswers = answerBytes == 0 ? 0 : question + Long.BYTES * capacity;
    answers =
        answerBytes == 0 ? 0 : owner.own(gpu.space().demand(answerBytes, "a batch")).address();
  }

  long onHost(int answer) {
    return hostQuestion + Long.BYTES * capacity + Integer.BYTES * capacity * answer;
  }

  long onDevice(int answer) {
    return answers + Integer.BYTES * capacity * answer;
  }
}
