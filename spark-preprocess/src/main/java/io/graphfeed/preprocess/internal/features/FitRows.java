package io.graphfeed.preprocess.internal.features;

/** The rows that a feature's statistics and categories come from. */
public enum FitRows {
  /** All but those whose time is not before a validation split by time. It is the default. */
  PAST,
  TRAIN,
  ALL
}
