package io.graphfeed.loader.internal.recipe;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Refuses a link task whose validation and test edges are in the graph, unless time hides them.
 * Format 2 allowed that and did not record it, so a few of those edges are looked up.
 */
final class KeptLinks {
  private static final int PROBES = 16;

  private KeptLinks() {}

  static void check(BatchPlan plan) {
    Task task = plan.seeds.choice.task();
    if (task == null
        || plan.dataset.formatVersion() != 2
        || !task.kind().equals("link_prediction")
        || (task.isSplitByTime() && plan.time.temporal() && plan.time.asOf() == null)) {
      return;
    }
    try (TimedEdges edges = TimedEdges.open(plan.dataset, plan.types)) {
      require(
          Stream.of(Split.VALIDATION, Split.TEST)
              .flatMap(split -> task.sets(split).values().stream())
              .noneMatch(set -> isInGraph(set, edges, plan.types)),
          "the graph holds the validation and test edges of task '%s', so seeds would see their"
              + " answers; preprocess it again without keep_held_out_edges",
          task.name());
    }
  }

  private static boolean isInGraph(SeedSet set, TimedEdges edges, GraphTypes types) {
    int type = types.edgeType(set.type());
    try (MappedArray ends = set.seeds().map();
        MappedArray times = set.times().map(StoredArray::map).orElse(null)) {
      long count = set.seeds().rows();
      for (long seed = 0; seed < count; seed += count / PROBES + 1) {
        long source = types.offset(types.source(type)) + ends.getLong(2 * seed);
        long node = types.offset(types.destination(type)) + ends.getLong(2 * seed + 1);
        long time = times == null ? HopPlan.NO_TIME : times.getLong(seed);
        if (LongStream.range(edges.indptr.getLong(node), edges.indptr.getLong(node + 1))
            .map(edges::stored)
            .filter(edge -> TimedEdges.type(edge) == type && edges.source(edge) == source)
            .anyMatch(edge -> edges.ownTime(edge) == time)) {
          return true;
        }
      }
    }
    return false;
  }
}
