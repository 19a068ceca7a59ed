package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cache.PartitionTurns;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import java.util.List;

/**
 * A {@link RamCache} whose rows the threads of several loaders copy at once, each by a {@link
 * CachedRowSource}.
 */
public final class SharedRamCache implements AutoCloseable {
  public final CacheWarmup warmup;
  final RamCache cache;
  final PartitionTurns writes;

  /**
   * By group and slot: how many turns are over once the slot's row is stored. If these int32 wrap,
   * a hit waits for no reason, which is safe.
   */
  final List<HostBuffer> storedAfter;

  private final Scope scope = new Scope();

  public SharedRamCache(FeatureCaches plan, RowSources sources) {
    List<Long> slots = plan.ram().sizes();
    cache = scope.orClose(() -> scope.own(new RamCache(plan)));
    writes = new PartitionTurns(cache.lookups.count());
    storedAfter =
        scope.orClose(
            () -> slots.stream().map(n -> scope.own(new HostBuffer(Integer.BYTES * n))).toList());
    warmup = new CacheWarmup(this::fail, census -> cache.warm(census, group -> 0, sources));
  }

  /** Fails all later fetches, since they count on the rows that the failed one was to store. */
  void fail(Throwable cause) {
    writes.fail(cause);
    cache.fail(cause);
  }

  public boolean failed() {
    return writes.of(0).failed();
  }

  @Override
  public void close() {
    scope.close();
  }
}
