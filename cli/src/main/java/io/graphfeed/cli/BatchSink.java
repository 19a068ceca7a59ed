package io.graphfeed.cli;

import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code load} does with batches, here or on an executor. */
record BatchSink(boolean checksum, @Nullable BatchDump dump) implements Serializable {
  Tally consume(Epoch epoch, Consumer<Tally> afterBatch) {
    Tally tally = new Tally();
    LoaderStats before = epoch.loader().stats();
    for (Minibatch batch : epoch) {
      tally.count(batch, checksum ? batch.checksum() : 0);
      tally.stats = epoch.loader().stats().minus(before);
      if (dump != null) {
        dump.write(batch, epoch.number() * epoch.totalSize() + batch.number());
      }
      afterBatch.accept(tally);
    }
    return tally;
  }
}
