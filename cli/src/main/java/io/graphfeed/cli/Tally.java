package io.graphfeed.cli;

import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import java.io.Serializable;

/** Sums over batches, which do not depend on their order. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  long batches;
  long nodes;
  long edges;
  long checksum;
  LoaderStats stats = LoaderStats.NONE;

  void count(Minibatch batch, long batchChecksum) {
    batches++;
    nodes += batch.nodeCount();
    edges += batch.edgeCount();
    checksum += batchChecksum;
  }

  void add(Tally other) {
    batches += other.batches;
    nodes += other.nodes;
    edges += other.edges;
    checksum += other.checksum;
    stats = stats.plus(other.stats);
  }

  double nodesPerBatch() {
    return (double) nodes / Math.max(1, batches);
  }

  double edgesPerBatch() {
    return (double) edges / Math.max(1, batches);
  }
}
