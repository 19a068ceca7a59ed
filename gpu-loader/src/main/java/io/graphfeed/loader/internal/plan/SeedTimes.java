package io.graphfeed.loader.internal.plan;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.time.TimeScale;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.seeds.SeedArrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares the times of a temporal loader's seeds with the dataset's, before it samples. */
final class SeedTimes {
  private SeedTimes() {}

  /** Refuses integers in another unit than the dataset's, and listed negatives from the future. */
  static void check(BatchPlan plan) {
    Long asOf = plan.time.asOf();
    if (asOf != null && plan.seeds.asOfIsInteger) {
      checkScale("the as-of time", asOf, asOf, plan.dataset);
    }
    if (plan.hops.options.window > 0) {
      checkWindow(plan.hops.options.window, plan.dataset);
    }
    // PyG's times are any integers, which cannot be in the wrong unit unless the dataset has one.
    boolean anyScale = plan.seeds.takesGivenSeeds && plan.dataset.timeUnit().isEmpty();
    for (SeedArrays list : plan.seeds.choice.lists()) {
      if (asOf == null && !anyScale && list.timesAreIntegers() && list.seeds().rows() > 0) {
        LongSummaryStatistics times = summary(Stream.of(requireNonNull(list.times())));
        checkScale("a seed's time", times.getMin(), times.getMax(), plan.dataset);
      }
      if (list.negatives() != null) {
        checkNegatives(list, list.negatives(), plan);
      }
    }
  }

  /** A count of days or seconds, on a dataset in a much finer unit, would leave no edge. */
  private static void checkWindow(long window, GraphDataset dataset) {
    TimeUnit unit = dataset.timeUnit().orElse(TimeUnit.SECONDS);
    long span = dataset.timeRange().map(range -> range.latest() - range.earliest()).orElse(0L);
    require(
        unit.toSeconds(1) > 0 || window >= span / 1_000_000,
        "the dataset's times count %s, so a window of %d is under a millionth of their range; give"
            + " it with its unit, such as 30d or 500ms",
        TimeScale.name(unit),
        window);
  }

  private static void checkScale(String what, long least, long greatest, GraphDataset dataset) {
    Optional<TimeRange> range = dataset.timeRange().or(() -> findRange(dataset));
    if (range.isPresent()) {
      TimeScale.check(what, least, greatest, range.get(), dataset.timeUnit().orElse(null));
    }
  }

  /** For a dataset that does not record it. */
  private static Optional<TimeRange> findRange(GraphDataset dataset) {
    LongSummaryStatistics times =
        summary(
            Stream.of(
                    Stream.of(dataset.times()),
                    dataset.nodeTypes().keySet().stream().map(dataset::nodeTimes),
                    dataset.edgeTypes().keySet().stream().map(dataset::edgeTimes),
                    dataset.tasks().stream()
                        .flatMap(task -> task.allSets().stream())
                        .map(set -> set.times()))
                .flatMap(arrays -> arrays.flatMap(Optional::stream)));
    return times.getCount() == 0
        ? Optional.empty()
        : Optional.of(new TimeRange(times.getMin(), times.getMax()));
  }

  private static void checkNegatives(SeedArrays list, StoredArray given, BatchPlan plan) {
    GraphTypes types = plan.types;
    String type = types.nodeNames().get(types.destination(types.edgeType(list.type())));
    Long asOf = plan.time.asOf();
    try (MappedArray nodeTimes = plan.dataset.nodeTimes(type).map(StoredArray::map).orElse(null);
        MappedArray own = asOf == null ? requireNonNull(list.times()).map() : null;
        MappedArray negatives = given.map()) {
      for (long i = 0; nodeTimes != null && i < negatives.length(); i++) {
        long seed = i / plan.seeds.negatives;
        long time = asOf != null ? asOf : requireNonNull(own).getLong(seed);
        long row = negatives.getLong(i);
        if (nodeTimes.getLong(row) > time) {
          throw new InvalidOptionException(
              ("seed %d of '%s' has time %d, but its negative, row %d of '%s', exists only from %d;"
                      + " list negatives that exist at the seed's time")
                  .formatted(seed, list.type(), time, row, type, nodeTimes.getLong(row)));
        }
      }
    }
  }

  /**
   * The time from which held-out edges stay hidden, or null if no seed sees any. One time for all
   * seeds may be later than their own, so it shows only what is in the past of every one.
   */
  static @Nullable Long historyEnd(BatchPlan plan) {
    if (plan.types.heldOutCount() == 0) {
      return null;
    }
    List<StoredArray> ownTimes = plan.seeds.parts("times", SeedArrays::times);
    LongSummaryStatistics own = summary(ownTimes.stream());
    Long asOf = plan.time.asOf();
    long latest = asOf == null ? own.getMax() : Math.min(asOf, own.getMin());
    if (earliestHeldOut(plan) >= plan.time.endOfPast(latest)) {
      return null;
    }
    return asOf == null || asOf <= own.getMin() ? Long.MAX_VALUE : plan.time.endOfPast(latest);
  }

  private static long earliestHeldOut(BatchPlan plan) {
    long earliest = Long.MAX_VALUE;
    for (int type = 0; type < plan.types.edgeTypes(); type++) {
      if (plan.types.heldOutCount(type) > 0) {
        StoredArray stored = plan.dataset.edgeTimes(plan.types.edgeNames().get(type)).orElseThrow();
        try (MappedArray times = stored.map()) {
          for (long id = plan.types.edgeCount(type); id < times.length(); id++) {
            earliest = Math.min(earliest, times.getLong(id));
          }
        }
      }
    }
    return earliest;
  }

  private static LongSummaryStatistics summary(Stream<StoredArray> arrays) {
    LongSummaryStatistics summary = new LongSummaryStatistics();
    arrays.forEach(
        array -> {
          try (MappedArray times = array.map()) {
            for (long i = 0; i < times.length(); i++) {
              if (times.getLong(i) != GraphTypes.NO_TIME) {
                summary.accept(times.getLong(i));
              }
            }
          }
        });
    return summary;
  }
}
