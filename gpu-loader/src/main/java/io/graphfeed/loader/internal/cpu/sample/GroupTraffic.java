package io.graphfeed.loader.internal.cpu.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.epoch.EpochSchedule;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Measures how many rows batches want from each feature group, so that a cache can be divided among
 * them before it is made. It samples a few seeds from all over an epoch, on the calling thread.
 */
public record GroupTraffic(BatchRecipe recipe, EpochSchedule wholeEpoch)
    implements Supplier<List<Long>> {
  private static final int BATCHES = 16;
  private static final int SEEDS = 16;

  @Override
  public List<Long> get() {
    long[] rows = new long[recipe.groups().size()];
    if (recipe.sharding.graph() || wholeEpoch.size() == 0) {
      // The owners of a sharded graph may not be serving yet.
      Arrays.setAll(rows, recipe::mostRows);
    } else {
      sample(rows);
    }
    return Arrays.stream(rows).boxed().toList();
  }

  private void sample(long[] rows) {
    try (Scope scope = new Scope()) {
      Map<StoredArray, MappedArray> files = new HashMap<>();
      recipe
          .graphArrays()
          .forEach(one -> files.computeIfAbsent(one, absent -> scope.own(one.map(false, true))));
      HostSampler sampler =
          scope.own(new HostSampler(recipe, one -> requireNonNull(files.get(one)), () -> {}));
      BatchKeys keys = new BatchKeys();
      HostBatch batch = scope.own(new HostBatch(recipe, keys, HostBuffer.PRIVATE));
      for (int i = 0; i < BATCHES; i++) {
        wholeEpoch.fill(keys, Integer.MAX_VALUE - i, wholeEpoch.size() * i / BATCHES, 0);
        keys.seedCount = Math.min(SEEDS, keys.seedCount);
        sampler.fill(batch, new BatchCounters());
        Arrays.setAll(rows, group -> rows[group] + batch.rowCount(group));
      }
    }
  }
}
