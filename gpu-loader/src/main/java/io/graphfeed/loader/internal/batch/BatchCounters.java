package io.graphfeed.loader.internal.batch;

/** Counts one batch's cache lookups, misses and disk reads. Each slot reuses its own. */
public final class BatchCounters {
  public long gpuLookups;
  public long gpuMisses;
  public long peerHits;
  public long cpuLookups;
  public long cpuMisses;
  public long graphLookups;
  public long graphMisses;
  public long diskBytes;
  public long diskRequests;

  /** When its disk reads began and ended, by {@link System#nanoTime}. */
  public long diskBegin;

  public long diskEnd;

  /** From the start of its fetch, when all sampling that it needed was over, to the end. */
  public long fetchNanos;

  public void clear() {
    gpuLookups = gpuMisses = peerHits = cpuLookups = cpuMisses = graphLookups = graphMisses = 0;
    diskBytes = diskRequests = diskBegin = diskEnd = fetchNanos = 0;
  }
}
