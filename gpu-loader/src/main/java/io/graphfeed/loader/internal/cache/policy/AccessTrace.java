package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.DistinctRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.RowSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Records the rows of consecutive batches, and replays them through policies to count misses.
 * Replays count the batches from {@code warmUp} on, and several can run at once.
 */
public final class AccessTrace implements AutoCloseable {
  private final long rowCount;
  private final List<BatchRows> batches = new ArrayList<>();
  private final Scope scope = new Scope();
  private final DistinctRows distinct = scope.own(new DistinctRows());

  public AccessTrace(long rowCount) {
    this.rowCount = rowCount;
  }

  /** A row that is listed again counts once. */
  public void add(long[] rows) {
    long copy = scope.own(new HostBuffer((long) Long.BYTES * rows.length)).address();
    for (int i = 0; i < rows.length; i++) {
      Memory.putLong(copy, i, rows[i]);
    }
    RowList firsts = distinct.of(new RowList(false).view(copy, true, rows.length));
    Memory.copy(firsts.address(), copy, (long) Long.BYTES * firsts.count());
    RowList list = new RowList(true).view(copy, true, firsts.count());
    BatchRows batch = new BatchRows(this, group -> list);
    batch.renew();
    batches.add(batch);
  }

  public long lookups(int warmUp) {
    return batches.stream().skip(warmUp).mapToLong(batch -> batch.of(0).count()).sum();
  }

  /** The policy starts empty at the first batch. */
  public long misses(CachePolicy kind, int slots, int lookahead, int warmUp) {
    long misses = 0;
    LookaheadWindow window = new LookaheadWindow(LookaheadWindow.RAM_BITS);
    Foresight sight = new Foresight();
    try (CacheDirectory directory =
            new CacheDirectory(kind, rowCount, RowSpan.NONE, slots, ReadAhead.Limits.NONE);
        DirectoryLookup lookup = new DirectoryLookup(directory);
        HostBuffer found = new HostBuffer(0);
        HostBuffer kept = new HostBuffer(0)) {
      for (int i = 0; i < batches.size(); i++) {
        RowList rows = batches.get(i).of(0);
        long bytes = (long) Integer.BYTES * rows.count();
        List<BatchRows> upcoming =
            batches.subList(i + 1, Math.min(batches.size(), i + 1 + lookahead));
        window.advance(batches.get(i), upcoming);
        sight.copy(window, upcoming.size());
        lookup.foresee(sight, upcoming, 0, null);
        lookup.prepare(rows, found.reserve(bytes, 0), kept.reserve(bytes, 0));
        IntStream.range(0, lookup.partitions()).forEach(lookup::run);
        for (int row = 0; i >= warmUp && row < rows.count(); row++) {
          misses += Memory.getInt(found.address(), row) == EvictionPolicy.NONE ? 1 : 0;
        }
      }
    }
    return misses;
  }

  /**
   * The fewest misses that any policy can have: Belady's rule, for a cache that may decline a row
   * and that holds the best rows when the counting starts. Rows with the same next use are alike,
   * so only their number is tracked.
   */
  public long fewestMisses(int slots, int warmUp) {
    List<RowList> counted = batches.stream().skip(warmUp).map(batch -> batch.of(0)).toList();
    long[][] reuses = reuses(counted);
    long[] heldFor = new long[counted.size()];
    long hits = 0;
    for (int now = 0; now < counted.size(); now++) {
      long room = slots;
      for (int use = now; use < counted.size(); use++) {
        heldFor[use] = Math.min(room, heldFor[use] + reuses[now][use]);
        room -= heldFor[use];
      }
      hits += heldFor[now];
    }
    return lookups(warmUp) - hits;
  }

  /** {@code [a][b]} counts the rows of batch b that were last in batch a - 1, or else in none. */
  private long[][] reuses(List<RowList> counted) {
    long[][] reuses = new long[counted.size() + 1][counted.size()];
    try (HostBuffer lastUses = new HostBuffer(Integer.BYTES * rowCount)) {
      for (int now = 0; now < counted.size(); now++) {
        for (int i = 0; i < counted.get(now).count(); i++) {
          long row = counted.get(now).row(i);
          reuses[Memory.getInt(lastUses.address(), row)][now]++;
          Memory.putInt(lastUses.address(), row, now + 1);
        }
      }
    }
    return reuses;
  }

  @Override
  public void close() {
    scope.close();
  }
}
