package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Rows of the features on disk, off-heap. Each feature group has its own slots and policy, and a
 * slot holds a row of each of the group's files. Its user keeps lookups apart, and moves each one's
 * rows in the same order.
 */
public final class RamCache implements AutoCloseable {
  private static final int WARM_CHUNK_ROWS = 1 << 18;

  /** A feature on disk. */
  public record File(DiskArray array, int group) {}

  private final List<File> files;
  private final int[] slots;
  private final EvictionPolicy[] policies;
  private final HostBuffer[] rows;
  private final LookaheadWindow window = new LookaheadWindow();
  private final Scope scope = new Scope();

  /** {@code slots} has an entry for each group up to the last one on disk. It may be 0. */
  public RamCache(List<File> files, CachePolicy kind, List<Long> slots) {
    this.files = files;
    this.slots = slots.stream().mapToInt(Long::intValue).toArray();
    policies = new EvictionPolicy[slots.size()];
    rows = scope.orClose(() -> files.stream().map(f -> add(f, kind)).toArray(HostBuffer[]::new));
  }

  private HostBuffer add(File file, CachePolicy kind) {
    int group = file.group;
    if (holds(group) && policies[group] == null) {
      policies[group] =
          scope.own(EvictionPolicy.create(kind, file.array.stored().rows(), slots[group]));
    }
    return scope.own(new HostBuffer(slots[group] * file.array.stored().rowBytes()));
  }

  /** Whether the group has slots. */
  public boolean holds(int group) {
    return group < slots.length && slots[group] > 0;
  }

  /** Comes before a batch's lookups, with the batches that its reader will fetch next. */
  public void foresee(BatchRows batch, List<BatchRows> upcoming) {
    window.advance(batch, upcoming);
    for (int group = 0; group < slots.length; group++) {
      if (holds(group)) {
        policies[group].foresee(window, batch, upcoming, group);
      }
    }
  }

  /** Of a group that it {@link #holds}. */
  public EvictionPolicy policy(int group) {
    return policies[group];
  }

  /** The slots of the feature at this index among those on disk. */
  public HostBuffer rows(int file) {
    return rows[file];
  }

  /**
   * Fills a new cache with each group's most frequent rows, after those that a faster tier takes.
   */
  public void warm(RowCensus census, IntToLongFunction skipped) {
    try (DiskReader reader = new DiskReader();
        HostBuffer answers = new HostBuffer(2L * Integer.BYTES * WARM_CHUNK_ROWS)) {
      for (int group = 0; group < slots.length; group++) {
        if (holds(group)) {
          warm(group, census.of(group), skipped.applyAsLong(group), reader, answers.address());
        }
      }
    }
  }

  private void warm(
      int group, RowFrequencies frequencies, long skipped, DiskReader reader, long found) {
    policies[group].expect(frequencies);
    RowList chunk = new RowList(true);
    long kept = found + Integer.BYTES * (long) WARM_CHUNK_ROWS;
    frequencies.band(
        skipped,
        slots[group],
        WARM_CHUNK_ROWS,
        (begin, end, wanted, count) -> {
          // There is an empty slot for every row, so each one is kept.
          policies[group].access(chunk.view(wanted, true, count), found, kept);
          for (int i = 0; i < files.size(); i++) {
            if (files.get(i).group == group) {
              reader.read(files.get(i).array, wanted, kept, count, rows[i].address());
            }
          }
        });
  }

  @Override
  public void close() {
    scope.close();
  }
}
