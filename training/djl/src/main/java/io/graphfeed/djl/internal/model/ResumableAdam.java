package io.graphfeed.djl.internal.model;

/**
 * Adam with an L2 penalty, as in PyTorch, on moments that the caller holds. DJL's Adam keeps its
 * moments private, so a run that resumed from a checkpoint would take other steps.
 */
public record ResumableAdam(double learningRate, double weightDecay) {
  private static final double MEAN_DECAY = 0.9;
  private static final double SQUARE_DECAY = 0.999;
  private static final double EPSILON = 1e-8;

  /** Takes step number {@code step}, from 1, in place. */
  public void update(float[] weights, float[] means, float[] squares, float[] gradient, long step) {
    double rate = learningRate / (1 - StrictMath.pow(MEAN_DECAY, (double) step));
    double unbias = 1 / (1 - StrictMath.pow(SQUARE_DECAY, (double) step));
    for (int i = 0; i < weights.length; i++) {
      double slope = gradient[i] + weightDecay * weights[i];
      means[i] = flushTiny(MEAN_DECAY * means[i] + (1 - MEAN_DECAY) * slope);
      squares[i] = flushTiny(SQUARE_DECAY * squares[i] + (1 - SQUARE_DECAY) * slope * slope);
      weights[i] =
          flushTiny(weights[i] - rate * means[i] / (Math.sqrt(squares[i] * unbias) + EPSILON));
    }
  }

  // Unused weights decay towards 0, and CPUs are many times slower on subnormal numbers.
  private static float flushTiny(double value) {
    return Math.abs(value) < 1e-30 ? 0 : (float) value;
  }
}
