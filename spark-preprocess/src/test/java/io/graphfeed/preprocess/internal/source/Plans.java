package io.graphfeed.preprocess.internal.source;

/** Tells tests how a selection will be read. */
public final class Plans {
  private Plans() {}

  public static boolean readsBatches(Source.Selected selected) {
    return FrameScan.columnarScan(((FrameScan) selected).frame()) != null;
  }

  public static int batchRows(Source.Selected selected, String format) {
    String key = "spark.sql." + format + ".columnarReaderBatchSize";
    return Integer.parseInt(((FrameScan) selected).frame().sparkSession().conf().get(key));
  }
}
