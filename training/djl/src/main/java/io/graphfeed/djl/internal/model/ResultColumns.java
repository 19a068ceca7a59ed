package io.graphfeed.djl.internal.model;

import io.graphfeed.dataset.InvalidOptionException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Turns the model's outputs for a seed into the columns of a table of predictions. */
public record ResultColumns(OutputSpec spec, List<String> classNames, boolean embeddings)
    implements Serializable {

  public ResultColumns {
    classNames = spec.kind() == TaskKind.CLASSIFICATION ? List.copyOf(classNames) : List.of();
    InvalidOptionException.require(
        classNames.isEmpty() || classNames.size() == spec.width(),
        "the model has %d classes, and the task has %d",
        spec.width(),
        classNames.size());
  }

  /** Their names and types in SQL. */
  public String ddl() {
    String results =
        switch (spec.kind()) {
          case CLASSIFICATION ->
              "prediction %s, probabilities array<float>"
                  .formatted(classNames.isEmpty() ? "long" : "string");
          case MULTI_LABEL -> "probabilities array<float>";
          case REGRESSION -> spec.width() == 1 ? "prediction float" : "prediction array<float>";
        };
    return results + (embeddings ? ", embedding array<float>" : "");
  }

  public Object[] of(float[] outputs, float[] embedding) {
    List<Object> values = new ArrayList<>();
    switch (spec.kind()) {
      case CLASSIFICATION -> {
        int best = 0;
        for (int i = 1; i < outputs.length; i++) {
          best = outputs[i] > outputs[best] ? i : best;
        }
        values.add(classNames.isEmpty() ? (Object) (long) best : classNames.get(best));
        values.add(softmax(outputs, outputs[best]));
      }
      case MULTI_LABEL -> values.add(sigmoid(outputs));
      case REGRESSION -> values.add(spec.width() == 1 ? (Object) outputs[0] : outputs);
    }
    if (embeddings) {
      values.add(embedding);
    }
    return values.toArray();
  }

  private static float[] softmax(float[] logits, float largest) {
    double sum = 0;
    for (float logit : logits) {
      sum += StrictMath.exp(logit - largest);
    }
    float[] shares = new float[logits.length];
    for (int i = 0; i < shares.length; i++) {
      shares[i] = (float) (StrictMath.exp(logits[i] - largest) / sum);
    }
    return shares;
  }

  private static float[] sigmoid(float[] logits) {
    float[] shares = new float[logits.length];
    for (int i = 0; i < shares.length; i++) {
      shares[i] = (float) (1 / (1 + StrictMath.exp(-logits[i])));
    }
    return shares;
  }
}
