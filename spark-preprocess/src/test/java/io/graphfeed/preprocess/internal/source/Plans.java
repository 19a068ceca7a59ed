package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.notation.NotatedScan;

/** Tells tests how a selection will be read. */
public final class Plans {
  private Plans() {}

  public static boolean readsBatches(Source.Selected selected) {
    return FrameScan.columnarScan(scanOf(selected).frame()) != null;
  }

  public static int batchRows(Source.Selected selected, String format) {
    String key = "spark.sql." + format + ".columnarReaderBatchSize";
    return Integer.parseInt(scanOf(selected).frame().sparkSession().conf().get(key));
  }

  private static FrameScan scanOf(Source.Selected selected) {
    return (FrameScan) (selected instanceof NotatedScan notated ? notated.table() : selected);
  }
}
