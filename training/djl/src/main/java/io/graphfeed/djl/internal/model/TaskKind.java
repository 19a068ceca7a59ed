package io.graphfeed.djl.internal.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The kinds of task that the model learns. Checkpoints name each by its metric. */
public enum TaskKind {
  @JsonProperty("ACCURACY")
  CLASSIFICATION,
  @JsonProperty("F1")
  MULTI_LABEL,
  @JsonProperty("RMSE")
  REGRESSION
}
