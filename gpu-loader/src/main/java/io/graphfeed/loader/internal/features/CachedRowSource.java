package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.CacheDirectory;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads through a {@link SharedRamCache}, and asks another source for the rows that it lacks. The
 * misses and most hits are read straight away. Only the hits that an earlier batch has yet to
 * store, and this batch's own stores, wait for its turn in their partition.
 */
final class CachedRowSource implements RowSource {
  // In place of a found slot: the row is among the later hits. Unlike a miss, it is even.
  private static final int LATER = -2;

  private final Scope scope = new Scope();
  private final SharedRamCache shared;
  private final RamCache cache;
  private final RamLookup lookup;
  private final RowSource behind;
  private final List<Copies> copies;
  private final RamLookup.Listener listener = this::listWaitingCopies;
  // For each of the cache's features: the rows that are read ahead, until they are stored.
  private final List<HostBuffer> aside;
  private final RowCopyList storesAhead = scope.own(new RowCopyList());
  private final RowList part = new RowList(false);
  // A group with no slots misses every row.
  private final BatchRows misses = new BatchRows(this, this::missesOf);
  private BatchRows wanted = misses;
  private long turn;

  /** The rows of one group that a batch must copy. */
  private final class Copies {
    final HostBuffer answers = scope.own(new HostBuffer(0));
    final RowCopyList reads = scope.own(new RowCopyList());
    final RowCopyList readyHits = scope.own(new RowCopyList());
    final RowCopyList laterHits = scope.own(new RowCopyList());
    final RowCopyList stores = scope.own(new RowCopyList());
    // By partition.
    final int[] laterHitStarts = new int[CacheDirectory.MAX_PARTITIONS + 1];
    final int[] storeStarts = new int[CacheDirectory.MAX_PARTITIONS + 1];
    long found;
    long kept;
  }

  /** It closes {@code behind}, which serves the same features as the cache. */
  CachedRowSource(SharedRamCache shared, RowSource behind) {
    this.shared = shared;
    this.behind = scope.own(behind);
    cache = shared.cache;
    lookup = scope.own(new RamLookup(cache));
    misses.aside = new long[cache.features.get(cache.features.size() - 1).index() + 1];
    aside = cache.features.stream().map(feature -> scope.own(new HostBuffer(0))).toList();
    copies = Stream.generate(Copies::new).limit(cache.slots.length).toList();
  }

  private RowList missesOf(int group) {
    RowList all = wanted.of(group);
    return cache.holds(group) ? copies.get(group).reads.as(all.distinct) : all;
  }

  @Override
  public void plan(BatchRows rows, List<BatchRows> upcoming) {
    wanted = rows;
    turn = lookup.begin(rows, upcoming);
  }

  @Override
  public void read(BatchRows rows, long[] targets, BatchCounters counters) {
    try {
      lookUp();
      for (int i = 0; i < cache.features.size(); i++) {
        HostFeature feature = cache.features.get(i);
        copyHits(feature, copies.get(feature.group()).readyHits, targets);
        long bytes = lookup.rowsAhead(feature.group()).count() * feature.rowBytes();
        misses.aside[feature.index()] = aside.get(i).reserve(bytes, 0);
      }
      behind.plan(misses, List.of());
      behind.read(misses, targets, counters);
      for (int partition = 0; partition < shared.writes.count(); partition++) {
        shared.writes.of(partition).await(turn);
        for (int i = 0; i < cache.features.size(); i++) {
          finish(cache.features.get(i), partition, targets);
        }

        shared.writes.of(partition).pass();
      }
    } catch (RuntimeException | Error e) {
      shared.fail(e);
      throw e;
    }
    // The source behind has counted the other misses.
    counters.cpuMisses += lookup.foundAhead();
    for (int group = 0; group < copies.size(); group++) {
      counters.cpuLookups +=
          copies.get(group).readyHits.count() + copies.get(group).laterHits.count();
    }
  }

  private void lookUp() {
    for (int group = 0; group < copies.size(); group++) {
      if (cache.holds(group)) {
        Copies own = copies.get(group);
        RowList rows = wanted.of(group);
        own.found = own.answers.reserve(2L * Integer.BYTES * rows.count(), 0);
        own.kept = own.found + (long) Integer.BYTES * rows.count();
        own.laterHits.reset(rows.count() + 1L);
        own.stores.reset(rows.count() + 1L);
        lookup.prepare(group, rows, rows, own.found, own.kept);
      }
    }
    lookup.run(listener);
    for (int group = 0; group < copies.size(); group++) {
      if (cache.holds(group)) {
        listReadyCopies(group);
      }
    }
  }

  private void listWaitingCopies(int group, int partition, RowList answered) {
    Copies own = copies.get(group);
    RowList rows = wanted.of(group);
    long stored = shared.storedAfter.get(group).address();
    int over = (int) shared.writes.of(partition).passed();
    for (int i = 0; i < answered.count(); i++) {
      int index = answered.place(i);
      int slot = Memory.getInt(own.found, index);
      // Whether a row was found cannot be predicted, so slot 0 stands in for a miss.
      int pending = (over - Memory.getInt(stored, slot & ~(slot >> 31))) & ~slot;
      if (pending < 0) {
        own.laterHits.add(slot, rows.place(index));
        Memory.putInt(own.found, index, LATER);
      }
      int kept = Memory.getInt(own.kept, index);
      own.stores.addIf(~kept >>> 31, rows.place(index), kept);
    }
    for (int i = own.storeStarts[partition]; i < own.stores.count(); i++) {
      Memory.putInt(stored, own.stores.place(i), (int) (turn + 1));
    }
    RowList ahead = lookup.rowsAhead(group);
    for (int i = lookup.firstRowAhead(group, partition); i < ahead.count(); i++) {
      Memory.putInt(stored, ahead.place(i), (int) (turn + 1));
    }
    Arrays.fill(
        own.laterHitStarts, partition + 1, own.laterHitStarts.length, own.laterHits.count());
    Arrays.fill(own.storeStarts, partition + 1, own.storeStarts.length, own.stores.count());
  }

  // In the batch's order, so that its rows are written one after another.
  private void listReadyCopies(int group) {
    Copies own = copies.get(group);
    RowList rows = wanted.of(group);
    own.reads.reset(rows.count() + 1L + lookup.rowsAhead(group).count());
    own.readyHits.reset(rows.count() + 1L);
    for (int i = 0; i < rows.count(); i++) {
      int slot = Memory.getInt(own.found, i);
      own.readyHits.addIf(~slot >>> 31, slot, rows.place(i));
      own.reads.addIf((slot >>> 31) & slot, rows.row(i), rows.place(i));
    }
    lookup.addRowsAhead(group, own.reads);
  }

  private void copyHits(HostFeature feature, RowList hits, long[] targets) {
    long slots = cache.rows(feature).address();
    RowGather.copy(slots, feature.rowBytes(), hits, null, targets[feature.index()]);
  }

  private void finish(HostFeature feature, int partition, long[] targets) {
    Copies own = copies.get(feature.group());
    int[] hits = own.laterHitStarts;
    copyHits(feature, part.slice(own.laterHits, hits[partition], hits[partition + 1]), targets);
    part.slice(own.stores, own.storeStarts[partition], own.storeStarts[partition + 1]);
    long slots = cache.rows(feature).address();
    RowGather.copy(targets[feature.index()], feature.rowBytes(), part, null, slots);
    int first = lookup.firstRowAhead(feature.group(), partition);
    int end = lookup.firstRowAhead(feature.group(), partition + 1);
    storesAhead.reset(end - first);
    for (int row = first; row < end; row++) {
      storesAhead.add(row, lookup.rowsAhead(feature.group()).place(row));
    }
    RowGather.copy(misses.aside[feature.index()], feature.rowBytes(), storesAhead, null, slots);
  }

  @Override
  public void close() {
    scope.close();
  }
}
