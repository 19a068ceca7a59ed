package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cache.CacheWriteSequencer;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import java.util.List;
import java.util.function.Supplier;

/**
 * Lets the threads of several loaders use one {@link RamCache} at once. A batch is looked up under
 * a lock and gets a turn to write in; {@link CachedRowSource} then copies its rows.
 */
public final class SharedRamCache implements AutoCloseable {
  public final CacheWriteSequencer writes = new CacheWriteSequencer();
  public final CacheWarmup warmup;
  final RamCache cache;

  private final Scope scope = new Scope();
  // By group and slot: how many turns are over once the slot's row is stored. If these int32 wrap,
  // a hit waits for no reason, which is safe.
  private final List<HostBuffer> storedAfter;
  private final HostBuffer answers = scope.own(new HostBuffer(0));

  /** The rows of one group that a batch must copy. Each thread reuses its own. */
  record Lookup(
      RowCopyList misses, RowCopyList readyHits, RowCopyList laterHits, RowCopyList stores) {}

  public SharedRamCache(FeatureCaches plan, RowSources sources) {
    List<Long> slots = plan.ram().sizes();
    cache = scope.orClose(() -> scope.own(new RamCache(plan)));
    storedAfter =
        scope.orClose(
            () -> slots.stream().map(n -> scope.own(new HostBuffer(Integer.BYTES * n))).toList());
    warmup = new CacheWarmup(writes, census -> cache.warm(census, group -> 0, sources));
  }

  /** An empty lookup for each group. */
  List<Lookup> newLookups(Scope owner) {
    Supplier<RowCopyList> list = () -> owner.own(new RowCopyList());
    return storedAfter.stream()
        .map(group -> new Lookup(list.get(), list.get(), list.get(), list.get()))
        .toList();
  }

  /** Fills in the lookup of each group that has slots, and returns the batch's turn. */
  synchronized long lookUp(BatchRows batch, List<BatchRows> upcoming, List<Lookup> out) {
    long turn = writes.take();
    cache.foresee(batch, upcoming);
    for (int group = 0; group < out.size(); group++) {
      if (cache.holds(group)) {
        lookUp(group, batch.of(group), turn, out.get(group));
      }
    }
    return turn;
  }

  private void lookUp(int group, RowList rows, long turn, Lookup out) {
    int count = rows.count();
    long found = answers.reserve(2L * Integer.BYTES * count, 0);
    long kept = found + (long) Integer.BYTES * count;
    int misses = cache.policy(group).access(rows, found, kept);
    out.misses.reset(misses);
    out.stores.reset(misses);
    out.readyHits.reset(count - misses);
    out.laterHits.reset(count - misses);
    long stored = storedAfter.get(group).address();
    int over = (int) writes.passed();
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(found, i);
      if (slot == EvictionPolicy.NONE) {
        out.misses.add(rows.row(i), rows.place(i));
      } else {
        boolean pending = Memory.getInt(stored, slot) - over > 0;
        (pending ? out.laterHits : out.readyHits).add(slot, rows.place(i));
      }
    }
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(kept, i);
      if (slot != EvictionPolicy.NONE) {
        out.stores.add(rows.place(i), slot);
        Memory.putInt(stored, slot, (int) (turn + 1));
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
