package io.graphfeed.djl.internal.model;

import ai.djl.ndarray.NDArray;
import ai.djl.nn.Activation;
import io.graphfeed.djl.internal.engine.TorchOps;

/** The loss of one batch, with the numerator and denominator that it adds to the task's metric. */
public record BatchScore(double lossSum, double score, double outOf) {

  /** The loss summed over seeds, so that the gradients of batches of any size can be added. */
  static NDArray loss(OutputSpec spec, NDArray outputs, float[] labels) {
    NDArray targets =
        TorchOps.of(outputs.getManager(), spec.targets(labels), outputs.getShape().getShape());
    NDArray width = TorchOps.scalar(outputs.getManager(), spec.width());
    return switch (spec.kind()) {
      case CLASSIFICATION -> outputs.logSoftmax(1).mul(targets).sum().neg();
      case MULTI_LABEL -> Activation.softPlus(outputs).sub(outputs.mul(targets)).sum().div(width);
      case REGRESSION -> outputs.sub(targets).square().sum().div(width);
    };
  }

  static BatchScore of(OutputSpec spec, double lossSum, float[] outputs, float[] labels) {
    float[] predicted = spec.predictions(outputs);
    double score = 0;
    double outOf = 0;
    for (int i = 0; i < labels.length; i++) {
      switch (spec.kind()) {
        case CLASSIFICATION -> {
          score += bestClass(predicted, i * spec.width(), spec.width()) == labels[i] ? 1 : 0;
          outOf++;
        }
        case MULTI_LABEL -> {
          int positives = (predicted[i] > 0 ? 1 : 0) + (labels[i] > 0 ? 1 : 0);
          score += positives == 2 ? 2 : 0;
          outOf += positives;
        }
        case REGRESSION -> {
          score += Math.pow((double) predicted[i] - labels[i], 2);
          outOf++;
        }
      }
    }
    return new BatchScore(lossSum, score, outOf);
  }

  private static int bestClass(float[] outputs, int first, int classes) {
    int best = 0;
    for (int candidate = 1; candidate < classes; candidate++) {
      best = outputs[first + candidate] > outputs[first + best] ? candidate : best;
    }
    return best;
  }
}
