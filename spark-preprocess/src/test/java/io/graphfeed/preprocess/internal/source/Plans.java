package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.notation.NotatedScan;

/** Tells tests how a selection will be read. */
public final class Plans {
  private Plans() {}

  public static boolean readsBatches(Source.Selected selected) {
    Source.Selected scan = selected instanceof NotatedScan notated ? notated.table() : selected;
    return FrameScan.columnarScan(((FrameScan) scan).frame()) != null;
  }

  public static int batchRows(Source.Selected selected, String format) {
    String key = "spark.sql." + format + ".columnarReaderBatchSize";
    return Integer.parseInt(((FrameScan) selected).frame().sparkSession().conf().get(key));
  }
}
