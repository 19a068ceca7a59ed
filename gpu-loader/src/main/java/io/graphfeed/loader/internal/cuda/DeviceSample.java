package io.graphfeed.loader.internal.cuda;

import io.graphfeed.loader.internal.SampledArrays;
import io.graphfeed.loader.internal.cache.RowList;

/** A slot's sampled batch in GPU memory, whichever device sampled it. */
interface DeviceSample extends SampledArrays {
  /** Where kernels find the number of nodes, as int64. */
  long nodeCountAddress();

  /** How many nodes a fetch should have room for. */
  long nodeCapacity();

  /** Once sampling is over: points the list at the nodes in host memory, if a cache needs them. */
  void showNodes(RowList rows);
}
