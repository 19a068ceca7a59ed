package io.graphfeed.loader.internal.cache.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.internal.cache.RowSpan;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RowPartitionsTest {
  @Test
  void everyRowButTheHostsOwnHasOnePlace() {
    Random random = new Random(1);
    for (int trial = 0; trial < 60; trial++) {
      int rows = 1 + random.nextInt(40_000);
      int first = random.nextInt(rows);
      RowSpan own =
          trial % 3 == 0
              ? RowSpan.NONE
              : new RowSpan(first, first + random.nextInt(rows - first + 1));
      RowPartitions partitions = new RowPartitions(rows - own.length(), own, random.nextInt(7));
      long[] next = new long[partitions.count()];
      for (long row = 0; row < rows; row++) {
        int partition = partitions.of(row);
        boolean isOwn = row >= own.first() && row < own.end();
        assertEquals(isOwn, partition == partitions.count());
        if (!isOwn) {
          assertEquals(next[partition], partitions.numberInPartition(row));
          assertEquals(row, partitions.row(partition, next[partition]++));
        }
      }
      assertThat(IntStream.range(0, next.length).mapToLong(partitions::rowsIn).toArray())
          .isEqualTo(next);
    }
  }

  @Test
  void aCacheAsLargeAsItsRowsNeverEvicts() {
    int rows = 20_001;
    try (AccessTrace trace = new AccessTrace(rows)) {
      trace.add(LongStream.range(0, rows).toArray());
      trace.add(LongStream.range(0, rows).toArray());
      for (CachePolicy policy : CachePolicy.values()) {
        assertThat(trace.misses(policy, rows, 1, 1)).isZero();
        assertThat(trace.misses(policy, rows - 5, 1, 1)).isGreaterThanOrEqualTo(5);
      }
    }
  }
}
