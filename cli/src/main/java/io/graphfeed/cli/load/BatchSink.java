package io.graphfeed.cli.load;

import io.graphfeed.cli.output.Output;
import io.graphfeed.djl.Totals;
import io.graphfeed.loader.Epoch;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Consumes the batches of {@code load}: counts them, and hashes or dumps them on request. */
record BatchSink(boolean checksum, @Nullable BatchDump dump) implements Serializable {
  @Nullable String checksumOf(Totals totals) {
    return checksum ? Output.format("%016x", totals.checksum()) : null;
  }

  Totals consume(Epoch epoch, long firstBatch, Consumer<Totals> afterBatch) {
    Totals totals = Totals.NONE;
    LoaderStats before = epoch.loader().stats();
    for (Minibatch batch : epoch.from(firstBatch)) {
      LoaderStats now = epoch.loader().stats();
      // Empty batches add nothing, so that the sum does not depend on the number of ranks.
      long sum = checksum && batch.seedCount() > 0 ? batch.checksum() : 0;
      totals = totals.plus(Totals.of(batch, sum, now.minus(before)));
      before = now;
      // After a resume, an empty batch may stand in for an earlier one, whose file must stay.
      if (dump != null && batch.number() >= firstBatch) {
        dump.write(batch, epoch.number() * epoch.totalSize() + batch.number());
      }
      afterBatch.accept(totals);
    }
    return totals;
  }
}
