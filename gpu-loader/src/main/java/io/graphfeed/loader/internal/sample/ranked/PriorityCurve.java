package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.loader.internal.settings.SamplerOptions;

/**
 * Maps a random number to the value that weighted sampling divides by an edge's weight. It is a
 * table with straight lines between its points, so that every device gets the same bits. {@code
 * random.cuh} repeats the lookup.
 */
final class PriorityCurve {
  private static final int POINTS = 4097;

  private static final int CELLS = POINTS - 1;
  private static final int FRACTION_BITS = 20;
  private static final double BLEND_CELLS_PER_DEVIATION = 256;

  // No blend reaches it.
  private static final double MOST_DEVIATIONS = 5.5;

  private PriorityCurve() {}

  /** The table for uniform or {@code blended} variates. It is empty if weights are not used. */
  static float[] of(SamplerOptions sampler, boolean bySource, boolean blended) {
    // Exponential values make each draw proportional; GraphBolt's LABOR leaves them uniform.
    boolean exponential = !bySource || sampler.replace;
    float[] curve = new float[sampler.weighted ? POINTS : 0];
    for (int i = 0; i < curve.length; i++) {
      double deviations = (i - CELLS / 2.0) / BLEND_CELLS_PER_DEVIATION;
      double share =
          blended
              ? Gaussian.below(Math.max(-MOST_DEVIATIONS, Math.min(MOST_DEVIATIONS, deviations)))
              : (double) i / CELLS;
      // The last point gives the last cell the mean of the tail that it stands for.
      double tail = share == 1 ? StrictMath.log(CELLS) + 2 : -StrictMath.log1p(-share);
      curve[i] = (float) (exponential ? tail : share);
    }
    return curve;
  }

  static float at(float[] curve, int variate) {
    int cell = variate >>> FRACTION_BITS;
    float fraction = (variate & ((1 << FRACTION_BITS) - 1)) * 0x1p-20f;
    return curve[cell] + (curve[cell + 1] - curve[cell]) * fraction;
  }
}
