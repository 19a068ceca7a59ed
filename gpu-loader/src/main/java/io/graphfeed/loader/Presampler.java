package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.internal.Backend;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Slot;
import io.graphfeed.loader.internal.cache.Frequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.place.Layout;
import java.util.ArrayDeque;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Samples a few batches with no features, to learn which rows are frequent (GNNLab's idea). */
record Presampler(Backend backend, BatchRecipe recipe, Schedule wholeEpoch, long batchesWanted) {
  private static final int MIN_BATCHES = 32;
  private static final int MAX_BATCHES = 1024;
  // By default it stops after seeing this many rows for each that the caches can hold.
  private static final int ROWS_PER_SLOT = 8;

  /** Uses these idle slots. With no stated number of batches, the caches' size decides. */
  @Nullable Frequencies count(Collection<Slot> slots, @Nullable Integer stated) {
    Layout layout = backend.layout();
    long worthwhile = Math.min(wholeEpoch.size(), Math.max(MIN_BATCHES, batchesWanted));
    int most = stated != null ? stated : (int) Math.min(MAX_BATCHES, worthwhile);
    if (most == 0 || (stated == null && !layout.caches().lookAhead())) {
      return null;
    }
    long enoughRows =
        stated != null
            ? Long.MAX_VALUE
            : ROWS_PER_SLOT * (layout.caches().gpu().size() + layout.caches().ram().size());
    Scope scope = new Scope();
    Frequencies frequencies = scope.own(new Frequencies(recipe.dataset().nodeCount()));
    return scope.orClose(() -> count(slots, most, enoughRows, frequencies));
  }

  private Frequencies count(Collection<Slot> slots, int most, long enoughRows, Frequencies into) {
    ArrayDeque<Slot> idle = new ArrayDeque<>(slots);
    ArrayDeque<Slot> busy = new ArrayDeque<>();
    RowList rows = new RowList(this);
    try (HostBuffer nodes = new HostBuffer(0)) {
      int started = 0;
      for (long seen = 0, done = 0;
          done < most && (done < MIN_BATCHES || seen < enoughRows);
          done++) {
        for (; started < most && !idle.isEmpty(); started++) {
          busy.add(start(idle.remove(), started));
        }
        Slot slot = busy.remove();
        Pipeline.await(slot);
        int count = slot.arrays().nodeCount(recipe.hops());
        long bytes = (long) count * recipe.idType().bytes();
        backend.copyToHost(slot.arrays().nodes(), nodes.reserve(bytes, 0), bytes);
        into.add(rows.view(nodes.address(), recipe.idType() == DType.INT64, count));
        seen += count;
        idle.add(slot);
      }
    }
    busy.forEach(Slot::cancel);
    return into;
  }

  // Each is from a far-off epoch of its own, since neighbouring batches may overlap on purpose.
  private Slot start(Slot slot, int index) {
    long spread = (long) (wholeEpoch.size() * (index * 0.6180339887 % 1));
    wholeEpoch.fill(slot.ticket(), Integer.MAX_VALUE - index, spread);
    slot.start();
    return slot;
  }
}
