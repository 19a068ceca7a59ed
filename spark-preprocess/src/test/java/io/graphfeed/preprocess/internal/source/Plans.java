package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.notation.NotatedScan;

/** Tells tests how a selection will be read. */
public final class Plans {
  private Plans() {}

  public static boolean readsBatches(Source.Selected selected) {
    Source.Selected scan = selected instanceof NotatedScan notated ? notated.table() : selected;
    return FrameScan.columnarScan(((FrameScan) scan).frame()) != null;
  }
}
