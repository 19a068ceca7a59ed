package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.DirectoryLookup;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.cache.policy.Foresight;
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

  private final RamCache cache;
  private final Scope scope = new Scope();
  private final Foresight sight = new Foresight();
  private final DirectoryLookup[] byGroup;

  // By group and partition: where its rows start among those that are read ahead.
  private final int[][] aheadStarts;
  private List<BatchRows> upcoming = List.of();
  private long turn;

  public RamLookup(RamCache cache) {
    this.cache = cache;
    byGroup = new DirectoryLookup[cache.slots.length];
    aheadStarts = new int[byGroup.length][cache.lookups.count() + 1];

    for (int group = 0; group < byGroup.length; group++) {
      if (cache.holds(group)) {
        byGroup[group] = scope.own(new DirectoryLookup(cache.directories[group]));
      }
    }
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
  }

  /** The rows that are read for later batches, with their slots as places. */
  public RowList rowsAhead(int group) {
    return cache.holds(group) ? byGroup[group].rowsAhead() : EvictionPolicy.NO_ROWS;
  }

  int firstRowAhead(int group, int partition) {
    return aheadStarts[group][partition];
  }

  /** Adds them to a list of rows to read, with places that are {@link BatchRows#aside}. */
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

  /** The most rows that one batch can read ahead. */
  public int mostRowsAhead(int group) {
    return cache.holds(group) ? cache.directories[group].mostRowsAhead() : 0;
  }

  @Override
  public void close() {
    scope.close();
  }
}
