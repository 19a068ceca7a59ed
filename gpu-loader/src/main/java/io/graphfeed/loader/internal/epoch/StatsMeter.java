package io.graphfeed.loader.internal.epoch;

import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.internal.batch.BatchCounters;

/**
 * Sums the counters of delivered batches, and attributes the consumer's waiting to sampling, disk
 * or copying.
 */
public final class StatsMeter {
  private final BatchCounters total = new BatchCounters();
  private long samplingWait;
  private long diskWait;
  private long copyWait;

  /** The consumer asked for the batch at {@code begin} and had it at {@code end}. */
  public synchronized void add(BatchCounters batch, long begin, long end) {
    total.gpuLookups += batch.gpuLookups;
    total.gpuMisses += batch.gpuMisses;
    total.peerHits += batch.peerHits;
    total.cpuLookups += batch.cpuLookups;
    total.cpuMisses += batch.cpuMisses;
    total.graphLookups += batch.graphLookups;
    total.graphMisses += batch.graphMisses;
    total.diskBytes += batch.diskBytes;
    total.diskRequests += batch.diskRequests;
    long disk = Math.max(0, Math.min(batch.diskEnd - begin, batch.diskEnd - batch.diskBegin));
    long fetch = Math.max(disk, Math.min(end - begin, batch.fetchNanos));
    samplingWait += end - begin - fetch;
    diskWait += disk;
    copyWait += fetch - disk;
  }

  public synchronized LoaderStats snapshot() {
    return new LoaderStats(
        new LoaderStats.Tier(total.gpuLookups, total.gpuMisses),
        new LoaderStats.Tier(total.cpuLookups, total.cpuMisses),
        new LoaderStats.Tier(total.graphLookups, total.graphMisses),
        total.diskBytes,
        total.diskRequests,
        new LoaderStats.Waits(samplingWait, diskWait, copyWait),
        total.peerHits);
  }
}
