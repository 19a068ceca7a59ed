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

/**
 * A RAM cache that the threads of several loaders use at once. A batch is looked up under a lock
 * and gets a turn. It reads the disk and most hits straight away. Only the hits that an earlier
 * turn has yet to store, and its own stores, wait for its turn.
 */
public final class SharedRamCache implements AutoCloseable {
  public final RamCache cache;
  public final CacheWriteSequencer turns = new CacheWriteSequencer();
  public final CacheWarmup warmup;

  private final Scope scope = new Scope();
  // Per group and slot, the low bits of the number of turns that are over once its row is stored.
  // If they wrap, a hit waits for no reason, which is safe.
  private final List<HostBuffer> storedAfter;
  private final HostBuffer found = scope.own(new HostBuffer(0));
  private final HostBuffer kept = scope.own(new HostBuffer(0));

  /** The rows of one group that a batch moves. Each thread reuses its own. */
  public record Lookup(
      RowCopyList misses, RowCopyList readyHits, RowCopyList laterHits, RowCopyList stores) {}

  public SharedRamCache(List<RamCache.File> files, FeatureCaches plan) {
    List<Long> slots = plan.ram().sizes();
    cache = scope.orClose(() -> scope.own(new RamCache(files, plan.ramPolicy(), slots)));
    storedAfter =
        scope.orClose(
            () -> slots.stream().map(n -> scope.own(new HostBuffer(Integer.BYTES * n))).toList());
    warmup = new CacheWarmup(turns, census -> cache.warm(census, group -> 0));
  }

  /** Fills in the lookup of each group that has slots, and returns the batch's turn. */
  public synchronized long lookUp(BatchRows batch, List<BatchRows> upcoming, Lookup[] out) {
    long turn = turns.take();
    cache.foresee(batch, upcoming);
    for (int group = 0; group < out.length; group++) {
      if (cache.holds(group)) {
        lookUp(group, batch.of(group), turn, out[group]);
      }
    }
    return turn;
  }

  private void lookUp(int group, RowList rows, long turn, Lookup out) {
    int count = rows.count();
    long slots = found.reserve((long) Integer.BYTES * count, 0);
    long newSlots = kept.reserve((long) Integer.BYTES * count, 0);
    int misses = cache.policy(group).access(rows, slots, newSlots);
    out.misses.reset(misses);
    out.stores.reset(misses);
    out.readyHits.reset(count - misses);
    out.laterHits.reset(count - misses);
    long stored = storedAfter.get(group).address();
    int over = (int) turns.passed();
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(slots, i);
      if (slot == EvictionPolicy.NONE) {
        out.misses.add(rows.row(i), i);
      } else {
        (Memory.getInt(stored, slot) - over > 0 ? out.laterHits : out.readyHits).add(slot, i);
      }
    }
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(newSlots, i);
      if (slot != EvictionPolicy.NONE) {
        out.stores.add(i, slot);
        Memory.putInt(stored, slot, (int) (turn + 1));
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
