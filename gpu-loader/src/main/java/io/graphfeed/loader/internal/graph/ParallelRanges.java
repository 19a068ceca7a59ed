package io.graphfeed.loader.internal.graph;

import io.graphfeed.dataset.internal.util.Sizes;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Works through the numbers from 0 to a count on all cores, a range at a time. */
final class ParallelRanges {
  private static final long LENGTH = 1 << 14;

  interface Work {
    void on(long from, long to);
  }

  private ParallelRanges() {}

  /** A failure is thrown once every range has ended, since the caller then unmaps their memory. */
  static void run(long count, Work work) {
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    LongStream.range(0, Sizes.ceilDiv(count, LENGTH))
        .parallel()
        .filter(range -> failure.get() == null)
        .forEach(
            range -> {
              try {
                work.on(range * LENGTH, Math.min(count, (range + 1) * LENGTH));
              } catch (RuntimeException e) {
                failure.set(e);
              }
            });
    RuntimeException thrown = failure.get();
    if (thrown != null) {
      throw thrown;
    }
  }
}
