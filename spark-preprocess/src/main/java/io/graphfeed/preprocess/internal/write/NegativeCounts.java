package io.graphfeed.preprocess.internal.write;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds how many negatives each seed of a split has. They are one array, so all must agree. */
final class NegativeCounts {
  private NegativeCounts() {}

  static int[] bySplit(JobContext run, TaskSpec task, List<SeedRows.Part> parts) {
    int[] counts = new int[Split.values().length];
    TaskSpec.Negatives negatives = task.negatives();
    if (negatives == null) {
      return counts;
    }
    List<List<int[]>> found = run.map(parts, part -> countsIn(part.seeds().load()));
    for (Split split : Split.values()) {
      IntSummaryStatistics own =
          found.stream()
              .flatMapToInt(part -> IntStream.of(part.get(split.ordinal())))
              .summaryStatistics();
      if (own.getMin() < own.getMax()) {
        throw new BadInputException(
            "task '%s', column '%s'".formatted(task.name(), negatives.column()),
            "some %s rows list %d negatives and some %d; all rows of a split list equally many"
                .formatted(split, own.getMin(), own.getMax()));
      }
      counts[split.ordinal()] = Math.max(0, own.getMax());
    }
    return counts;
  }

  private static List<int[]> countsIn(SeedRows seeds) {
    return Stream.of(Split.values())
        .map(
            split ->
                IntStream.of(seeds.rowsIn(split))
                    .map(row -> seeds.labels().length(row) / Long.BYTES)
                    .distinct()
                    .toArray())
        .toList();
  }
}
