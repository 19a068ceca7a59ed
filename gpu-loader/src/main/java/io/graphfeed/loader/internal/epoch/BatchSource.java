package io.graphfeed.loader.internal.epoch;

import io.graphfeed.loader.internal.sample.BatchKeys;

/** Says which batches to make, in order. */
public interface BatchSource {
  /** Whether another batch is known now. One that a caller feeds may have more later. */
  boolean hasNext();

  void describeNext(BatchKeys keys);
}
