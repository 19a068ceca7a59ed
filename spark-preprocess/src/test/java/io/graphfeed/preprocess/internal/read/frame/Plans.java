package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.notation.NotatedScan;

/** Tells tests how a selection will be read. */
public final class Plans {
  private Plans() {}

  public static boolean readsBatches(TableSource.Selected selected) {
    return FrameScan.columnarScan(scanOf(selected).frame()) != null;
  }

  public static int batchRows(TableSource.Selected selected, String format) {
    String key = "spark.sql." + format + ".columnarReaderBatchSize";
    return Integer.parseInt(scanOf(selected).frame().sparkSession().conf().get(key));
  }

  private static FrameScan scanOf(TableSource.Selected selected) {
    return (FrameScan) (selected instanceof NotatedScan notated ? notated.table() : selected);
  }
}
