package io.graphfeed.djl;

import io.graphfeed.djl.internal.model.TaskKind;
import java.util.Locale;

/** How a model is scored, which follows from its task. */
public enum Metric {
  /** The share of seeds whose class has the highest output. */
  ACCURACY,
  /** Of multi-label tasks: F1 over all labels together, where an output above 0 is a yes. */
  F1,
  /** Of regression: the root mean squared error, in the labels' unit. */
  RMSE;

  static Metric of(TaskKind kind) {
    return switch (kind) {
      case CLASSIFICATION -> ACCURACY;
      case MULTI_LABEL -> F1;
      case REGRESSION -> RMSE;
    };
  }

  double valueOver(Totals totals) {
    // F1 counts nothing if no label is true and none was predicted.
    double ratio = totals.score() / Math.max(1, totals.outOf());
    return this == RMSE ? Math.sqrt(ratio) : ratio;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
