package io.graphfeed.preprocess.internal.blocks;

import java.util.function.IntBinaryOperator;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.QuickSort;

/** Sorts an array of {@code int} indexes with a comparator, without boxing them. */
public final class IndexSort {
  private IndexSort() {}

  public static void sort(int[] indexes, int from, int to, IntBinaryOperator order) {
    if (to - from < 2) {
      return;
    }
    new QuickSort()
        .sort(
            new IndexedSortable() {
              @Override
              public int compare(int i, int j) {
                return order.applyAsInt(indexes[i], indexes[j]);
              }

              @Override
              public void swap(int i, int j) {
                int held = indexes[i];
                indexes[i] = indexes[j];
                indexes[j] = held;
              }
            },
            from,
            to);
  }
}
