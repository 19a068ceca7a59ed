package io.graphfeed.dataset.internal.concurrent;

import io.graphfeed.dataset.internal.util.Sizes;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works through the numbers from 0 to a count on all cores, a range at a time. */
public final class ParallelRanges {
  private static final long LENGTH = 1 << 14;

  public interface Work {
    void on(long from, long to);
  }

  private ParallelRanges() {}

  /** A failure is thrown once every range has ended, since the caller then unmaps their memory. */
  public static void run(long count, Work work) {
    each(
        Math.toIntExact(Sizes.ceilDiv(count, LENGTH)),
        range -> work.on(range * LENGTH, Math.min(count, (range + 1L) * LENGTH)));
  }

  /** The same, a number at a time. */
  public static void each(int count, IntConsumer work) {
    AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    IntStream.range(0, count)
        .parallel()
        .filter(number -> failure.get() == null)
        .forEach(
            number -> {
              try {
                work.accept(number);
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
