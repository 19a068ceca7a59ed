package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.Moves;
import io.graphfeed.loader.internal.cache.Policy;
import io.graphfeed.loader.internal.cache.RamCache;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.Turns;
import io.graphfeed.loader.internal.cache.Warmup;
import java.util.List;

/**
 * A RAM cache that the threads of several loaders use at once. A batch is looked up under a lock
 * and gets a turn. It reads the disk and most hits straight away. Only the hits that an earlier
 * turn has yet to store, and its own stores, wait for its turn.
 */
final class SharedRamCache implements AutoCloseable {
  final RamCache cache;
  final Turns turns = new Turns();
  final Warmup warmup;

  private final Scope scope = new Scope();
  // Per slot, the low bits of the number of turns that are over once its row is stored. If they
  // wrap, a hit waits for no reason, which is safe.
  private final long storedAfter;
  private final HostBuffer found = scope.own(new HostBuffer(0));
  private final HostBuffer kept = scope.own(new HostBuffer(0));

  /** The rows that one batch moves. Each thread reuses its own. */
  static final class Lookup implements AutoCloseable {
    private final Scope scope = new Scope();

    final Moves misses = scope.own(new Moves());
    final Moves readyHits = scope.own(new Moves());
    final Moves laterHits = scope.own(new Moves());
    final Moves stores = scope.own(new Moves());
    long turn;

    @Override
    public void close() {
      scope.close();
    }
  }

  SharedRamCache(List<DiskArray> files, CachePolicy policy, int slots) {
    cache = scope.orClose(() -> scope.own(new RamCache(files, policy, slots)));
    storedAfter =
        scope.orClose(() -> scope.own(new HostBuffer((long) Integer.BYTES * slots))).address();
    warmup = new Warmup(turns, frequencies -> cache.warm(frequencies, 0));
  }

  synchronized void lookUp(RowList rows, List<RowList> upcoming, Lookup out) {
    int count = rows.count();
    out.turn = turns.take();
    long slots = found.reserve((long) Integer.BYTES * count, 0);
    long newSlots = kept.reserve((long) Integer.BYTES * count, 0);
    cache.policy().foresee(rows, upcoming);
    int misses = cache.policy().access(rows, slots, newSlots);
    out.misses.reset(misses);
    out.stores.reset(misses);
    out.readyHits.reset(count - misses);
    out.laterHits.reset(count - misses);
    int over = (int) turns.passed();
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(slots, i);
      if (slot == Policy.NONE) {
        out.misses.add(rows.row(i), i);
      } else {
        (Memory.getInt(storedAfter, slot) - over > 0 ? out.laterHits : out.readyHits).add(slot, i);
      }
    }
    for (int i = 0; i < count; i++) {
      int slot = Memory.getInt(newSlots, i);
      if (slot != Policy.NONE) {
        out.stores.add(i, slot);
        Memory.putInt(storedAfter, slot, (int) (out.turn + 1));
      }
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
