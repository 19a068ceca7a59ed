package io.graphfeed.loader.internal.host;

import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.dataset.internal.disk.DiskReader;
import io.graphfeed.loader.internal.BatchCounters;
import io.graphfeed.loader.internal.cache.Moves;
import java.util.List;

/** One thread's reads of the features on disk, counted for their batch. */
public final class DiskFetch implements AutoCloseable {
  private final List<DiskArray> files;
  private final DiskReader reader = new DiskReader();

  public DiskFetch(List<DiskArray> files) {
    this.files = files;
  }

  /** Reads the missed rows of each file to the address at its index in {@code targets}. */
  public void read(Moves misses, int lookups, long[] targets, BatchCounters counters) {
    counters.cpuLookups = lookups;
    counters.cpuMisses = misses.count();
    counters.diskBegin = System.nanoTime();
    long requestsBefore = reader.requests();
    for (int i = 0; i < files.size(); i++) {
      counters.diskBytes +=
          reader.read(files.get(i), misses.from(), misses.to(), misses.count(), targets[i]);
    }
    counters.diskRequests = reader.requests() - requestsBefore;
    counters.diskEnd = System.nanoTime();
  }

  @Override
  public void close() {
    reader.close();
  }
}
