package io.graphfeed.loader.internal.features;

import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import java.util.List;
import java.util.stream.Stream;

/** One thread's reads of the features on disk, counted for their batch. */
public final class DiskRowSource implements AutoCloseable {
  /** The feature groups that have a file on disk. */
  public final int[] groups;

  private final List<RamCache.File> files;
  private final Scope scope = new Scope();
  private final DiskReader reader = scope.own(new DiskReader());
  private final List<RowCopyList> misses;

  public DiskRowSource(List<RamCache.File> files) {
    this.files = files;
    groups = files.stream().mapToInt(RamCache.File::group).distinct().toArray();
    int count = files.stream().mapToInt(file -> file.group() + 1).max().orElse(0);
    misses = Stream.generate(() -> scope.own(new RowCopyList())).limit(count).toList();
  }

  /** For the caller to list what the next read takes from each of the group's files. */
  public RowCopyList misses(int group) {
    return misses.get(group);
  }

  /**
   * Reads each file's misses to the address at its index in {@code targets}.
   *
   * @param wanted the rows that were looked up
   */
  public void read(BatchRows wanted, long[] targets, BatchCounters counters) {
    for (int group : groups) {
      counters.cpuLookups += wanted.of(group).count();
      counters.cpuMisses += misses(group).count();
    }
    counters.diskBegin = System.nanoTime();
    long requestsBefore = reader.requests();
    for (int i = 0; i < files.size(); i++) {
      RowCopyList rows = misses(files.get(i).group());
      counters.diskBytes +=
          reader.read(files.get(i).array(), rows.from(), rows.to(), rows.count(), targets[i]);
    }
    counters.diskRequests = reader.requests() - requestsBefore;
    counters.diskEnd = System.nanoTime();
  }

  @Override
  public void close() {
    scope.close();
  }
}
