package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.loader.internal.settings.SamplerOptions;

/**
 * What a variate is worth in weighted sampling, where an edge's rank is that over its weight. It is
 * a table with straight lines between its points, so that every device gets the same bits. {@code
 * random.cuh} repeats the lookup.
 */
public final class PriorityCurve {
  public static final int POINTS = 4097;

  private static final int CELLS = POINTS - 1;
  private static final int FRACTION_BITS = 20;
  private static final double BLEND_CELLS_PER_DEVIATION = 256;

  // No blend reaches it.
  private static final double MOST_DEVIATIONS = 5.5;

  private PriorityCurve() {}

  /** For uniform variates, or for {@code blended} ones. */
  public static float[] of(SamplerOptions sampler, boolean blended) {
    // Exponential values make each draw proportional; GraphBolt's LABOR leaves them uniform.
    boolean exponential = !sampler.layerNeighbor || sampler.replace;
    float[] curve = new float[POINTS];
    for (int i = 0; i < POINTS; i++) {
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

  public static float at(float[] curve, int variate) {
    int cell = variate >>> FRACTION_BITS;
    float fraction = (variate & ((1 << FRACTION_BITS) - 1)) * 0x1p-20f;
    return curve[cell] + (curve[cell + 1] - curve[cell]) * fraction;
  }
}
