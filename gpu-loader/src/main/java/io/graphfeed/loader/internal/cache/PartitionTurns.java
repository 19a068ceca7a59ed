package io.graphfeed.loader.internal.cache;

import java.util.stream.Stream;

/**
 * Lets fetches pass through a cache's partitions one behind the other. Each keeps its turn in every
 * partition, so the outcome is that of one fetch at a time, while many run at once.
 */
public final class PartitionTurns {
  private final CacheWriteSequencer[] partitions;

  public PartitionTurns(int count) {
    partitions =
        Stream.generate(CacheWriteSequencer::new).limit(count).toArray(CacheWriteSequencer[]::new);
  }

  public int count() {
    return partitions.length;
  }

  public CacheWriteSequencer of(int partition) {
    return partitions[partition];
  }

  public void fail(Throwable cause) {
    for (CacheWriteSequencer partition : partitions) {
      partition.fail(cause);
    }
  }
}
