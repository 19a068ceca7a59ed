package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cache.RowList;

/** A slot's sampled batch in GPU memory, whichever device sampled it. */
public interface DeviceSample extends SampledArrays {
  /** The array that holds a feature group's list of rows. */
  default long rowBase(int group) {
    return address(recipe().tally.listOf(recipe().groups().get(group)));
  }

  /** Where kernels find two int64: the list's start in that array, and its length if it fits. */
  long rowSpanAddress(int group);

  /** How many rows a fetch should have room for. */
  long rowCapacity(int group);

  /** Once sampling is over: points the list at the rows in host memory, if a cache needs them. */
  void showRows(int group, RowList rows);
}
