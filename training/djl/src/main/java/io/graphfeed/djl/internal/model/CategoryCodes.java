package io.graphfeed.djl.internal.model;

import io.graphfeed.dataset.internal.util.Hash;
import java.util.List;

/**
 * Gives each category index a fixed vector, so that the model's first layer learns its embedding.
 * It is one-hot where a column has few indexes, and otherwise random signs of the same length.
 */
final class CategoryCodes {
  private static final int WIDEST = 64;
  private static final float SIGN = (float) (1 / Math.sqrt(WIDEST));

  private CategoryCodes() {}

  static int width(List<Long> counts) {
    return counts.stream().mapToInt(count -> (int) Math.min(count, WIDEST)).sum();
  }

  /** {@code indexes} has a row for each node, and a column for each of the counts. */
  static float[] of(long[] indexes, List<Long> counts) {
    int columns = counts.size();
    float[] codes = new float[Math.multiplyExact(indexes.length / columns, width(counts))];
    int at = 0;
    for (int i = 0; i < indexes.length; i++) {
      long count = counts.get(i % columns);
      if (count <= WIDEST) {
        codes[at + (int) indexes[i]] = 1;
        at += (int) count;
      } else {
        long signs = Hash.at(i % columns, indexes[i]);
        for (int bit = 0; bit < WIDEST; bit++) {
          codes[at++] = (signs >>> bit & 1) == 0 ? SIGN : -SIGN;
        }
      }
    }
    return codes;
  }
}
