package io.graphfeed.loader.internal.epoch;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Samples a few batches with no features, to learn which rows are frequent (GNNLab's idea). */
public record Presampler(Backend backend, EpochSchedule wholeEpoch, long batchesWanted) {
  private static final int MIN_BATCHES = 32;
  private static final int MAX_BATCHES = 1024;
  // By default it stops after seeing this many rows for each that the caches can hold.
  private static final int ROWS_PER_SLOT = 8;

  /** Uses these idle slots. With no stated number of batches, the caches' size decides. */
  public @Nullable RowCensus count(Collection<BatchSlot> slots, @Nullable Integer stated) {
    List<PlacementPlan.Group> groups = backend.placement().groups();
    long worthwhile = Math.min(wholeEpoch.size(), Math.max(MIN_BATCHES, batchesWanted));
    int most = stated != null ? stated : (int) Math.min(MAX_BATCHES, worthwhile);
    FeatureCaches caches = backend.placement().caches();
    // A cache that GPUs pool never changes later, so it is filled even if no batch is sampled.
    if (!caches.unified() && (most == 0 || (stated == null && !caches.lookAhead()))) {
      return null;
    }
    long enoughRows = stated != null ? Long.MAX_VALUE : ROWS_PER_SLOT * caches.slots();
    List<Long> rowCounts =
        IntStream.range(0, groups.size())
            .mapToObj(i -> isCached(i) ? groups.get(i).features().rowCount() : 0)
            .toList();
    Scope scope = new Scope();
    RowCensus census = scope.own(new RowCensus(rowCounts));
    return scope.orClose(() -> count(slots, most, enoughRows, census));
  }

  private boolean isCached(int group) {
    FeatureCaches caches = backend.placement().caches();
    return caches.gpu().size(group) + caches.ram().size(group) > 0;
  }

  private RowCensus count(Collection<BatchSlot> slots, int most, long enoughRows, RowCensus into) {
    ArrayDeque<BatchSlot> idle = new ArrayDeque<>(slots);
    ArrayDeque<BatchSlot> busy = new ArrayDeque<>();
    try (HostBuffer copy = new HostBuffer(0)) {
      int started = 0;
      for (long seen = 0, done = 0;
          done < most && (done < MIN_BATCHES || seen < enoughRows);
          done++) {
        for (; started < most && !idle.isEmpty(); started++) {
          busy.add(start(idle.remove(), started));
        }
        BatchSlot slot = busy.remove();
        slot.awaitOrThrow();
        for (int group = 0; group < backend.placement().groups().size(); group++) {
          seen += isCached(group) ? add(slot.arrays(), group, copy, into) : 0;
        }
        idle.add(slot);
      }
    }
    busy.forEach(BatchSlot::cancel);
    return into;
  }

  private int add(SampledArrays batch, int number, HostBuffer copy, RowCensus into) {
    PlacementPlan.Group group = backend.placement().groups().get(number);
    int count = batch.rowCount(group.inRecipe());
    long bytes = (long) count * group.features().ids().bytes();
    backend.copyToHost(batch.rows(group.inRecipe()), copy.reserve(bytes, 0), bytes);
    RowList rows = new RowList(group.features().distinct());
    into.of(number).add(rows.view(copy.address(), group.wideIds(), count));
    return count;
  }

  // Consecutive batches may share nodes on purpose, so each comes from an epoch of its own, and
  // from a place in it that the golden ratio spreads evenly.
  private BatchSlot start(BatchSlot slot, int index) {
    long spread = (long) (wholeEpoch.size() * (index * 0.6180339887 % 1));
    wholeEpoch.fill(slot.keys(), Integer.MAX_VALUE - index, spread, 0);
    slot.start();
    return slot;
  }
}
