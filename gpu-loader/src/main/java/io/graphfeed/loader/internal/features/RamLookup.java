package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.DirectoryLookup;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.cache.policy.Foresight;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.List;

/**
 * One thread's lookup of a batch in a {@link RamCache}, and the rows that it reads ahead for later
 * batches. Only {@link #begin} excludes all other threads.
 */
public final class RamLookup implements AutoCloseable {
  /** Hears of each partition's answers while it is still this batch's turn there. */
  interface Listener {
    /** The places of {@code rows} are their indexes in the batch. */
    void answered(int group, int partition, RowList rows);
  }

  /** By feature: where the rows that are read ahead wait to be stored. */
  public final long[] aside;

  private final RamCache cache;
  private final Scope scope = new Scope();
  private final Foresight sight = new Foresight();
  private final DirectoryLookup[] byGroup;
  private final HostBuffer[] asideMemory;
  private final RowCopyList stores = scope.own(new RowCopyList());
  // By group and partition: where its rows start among those that are read ahead.
  private final int[][] aheadStarts;
  private List<BatchRows> upcoming = List.of();
  private long turn;

  public RamLookup(RamCache cache) {
    this.cache = cache;
    byGroup = new DirectoryLookup[cache.slots.length];
    aheadStarts = new int[byGroup.length][cache.lookups.count() + 1];
    aside = new long[cache.features.get(cache.features.size() - 1).index() + 1];
    asideMemory = new HostBuffer[aside.length];
    for (int group = 0; group < byGroup.length; group++) {
      if (cache.holds(group)) {
        byGroup[group] = scope.own(new DirectoryLookup(cache.directories[group]));
      }
    }
    cache.features.forEach(one -> asideMemory[one.index()] = scope.own(new HostBuffer(0)));
  }

  /**
   * Takes the batch's turn. Call it in the order of a loader's batches, and then go on to {@link
   * #run}.
   */
  public long begin(BatchRows batch, List<BatchRows> later) {
    upcoming = later;
    turn = cache.begin(batch, later, sight);
    return turn;
  }

  /**
   * Readies the lookup of a group that has slots; see {@link EvictionPolicy#access}.
   *
   * @param all the batch's rows, of which a GPU cache may have left only {@code rows}
   */
  public void prepare(int group, RowList all, RowList rows, long found, long kept) {
    byGroup[group].foresee(sight, upcoming, group, rows.count() == all.count() ? null : all);
    byGroup[group].prepare(rows, found, kept);
  }

  public void run() {
    run((group, partition, rows) -> {});
  }

  void run(Listener listener) {
    for (int partition = 0; partition < cache.lookups.count(); partition++) {
      cache.lookups.of(partition).await(turn);
      for (int group = 0; group < byGroup.length; group++) {
        if (cache.holds(group) && partition < byGroup[group].partitions()) {
          listener.answered(group, partition, byGroup[group].run(partition));
        }
        aheadStarts[group][partition + 1] = rowsAhead(group).count();
      }
      cache.lookups.of(partition).pass();
    }
    for (int i = 0; i < cache.features.size(); i++) {
      HostFeature feature = cache.features.get(i);
      long bytes = rowsAhead(feature.group()).count() * feature.rowBytes();
      aside[feature.index()] = asideMemory[feature.index()].reserve(bytes, 0);
    }
  }

  /** The rows that are read for later batches, with their slots as places. */
  public RowList rowsAhead(int group) {
    return cache.holds(group) ? byGroup[group].rowsAhead() : EvictionPolicy.NO_ROWS;
  }

  int firstRowAhead(int group, int partition) {
    return aheadStarts[group][partition];
  }

  /** Adds them to a list of rows to read, with places that are {@link #aside}. */
  public void addRowsAhead(int group, RowCopyList reads) {
    RowList ahead = rowsAhead(group);
    for (int i = 0; i < ahead.count(); i++) {
      reads.add(ahead.row(i), ~i);
    }
  }

  /**
   * The hits on rows that were read ahead. They count as misses, since each was read for its batch.
   */
  public long foundAhead() {
    long count = 0;
    for (int group = 0; group < byGroup.length; group++) {
      count += cache.holds(group) ? byGroup[group].foundAhead() : 0;
    }
    return count;
  }

  public boolean readsAhead() {
    for (int group = 0; group < byGroup.length; group++) {
      if (rowsAhead(group).count() > 0) {
        return true;
      }
    }
    return false;
  }

  /** Copies them all to their slots, which no earlier batch may still be reading. */
  public void storeRowsAhead() {
    for (int partition = 0; partition < cache.lookups.count(); partition++) {
      storeRowsAhead(partition);
    }
  }

  void storeRowsAhead(int partition) {
    for (int i = 0; i < cache.features.size(); i++) {
      HostFeature feature = cache.features.get(i);
      int[] starts = aheadStarts[feature.group()];
      stores.reset(starts[partition + 1] - starts[partition]);
      for (int row = starts[partition]; row < starts[partition + 1]; row++) {
        stores.add(row, rowsAhead(feature.group()).place(row));
      }
      long slots = cache.rows(feature).address();
      RowGather.copy(aside[feature.index()], feature.rowBytes(), stores, null, slots);
    }
  }

  @Override
  public void close() {
    scope.close();
  }
}
