package io.graphfeed.loader.internal.cuda.fetch;

import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cuda.sample.DeviceSample;
import java.util.List;
import jcuda.driver.CUstream;

/** What a fetch needs of a batch whose sampling has been queued. */
public interface FetchableBatch {
  DeviceSample sample();

  /** Makes the stream's later work follow this batch's sampling. */
  void precede(CUstream stream);

  BatchRows rows();

  /** The later batches that the caches are shown. */
  List<? extends FetchableBatch> upcoming();

  List<BatchRows> upcomingRows();

  BatchCounters counters();
}
