package io.graphfeed.cli.load;

import io.graphfeed.djl.Totals;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.internal.options.EpochRange;
import io.graphfeed.loader.spark.internal.DriverInbox;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** What a task of {@code load} does with its share. Each method gives the share's next epoch. */
record LoadTask(EpochRange epochs, BatchSink sink, DriverInbox<ShareProgress, Integer> driver)
    implements Serializable {
  private static final long REPORT_NANOS = 1_000_000_000;

  /** After a restart, it skips the epochs that an earlier attempt finished. */
  int runAll(Loader loader, int share, String executor) {
    int next = driver.ask(new ShareProgress(share, epochs.first(), Totals.NONE, null));
    while (next < epochs.end()) {
      next = run(loader.epoch(next), share, executor);
    }
    return next;
  }

  int run(Epoch epoch, int share, String executor) {
    int number = epoch.number();
    AtomicLong told = new AtomicLong(System.nanoTime() - REPORT_NANOS);
    Consumer<Totals> tell =
        soFar -> {
          if (System.nanoTime() - told.get() >= REPORT_NANOS) {
            told.set(System.nanoTime());
            driver.tell(new ShareProgress(share, number, soFar, null));
          }
        };
    Totals totals = sink.consume(epoch, epochs.firstBatchOf(number), tell);
    Loader loader = epoch.loader();
    ShareProgress.Place place =
        new ShareProgress.Place(
            executor,
            loader.device().toString(),
            loader.plan(),
            loader.ignoredOptions(),
            loader.heldBytes());
    return driver.ask(new ShareProgress(share, number, totals, place));
  }
}
