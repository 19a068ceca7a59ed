package io.graphfeed.loader.internal.plan;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import io.graphfeed.loader.internal.graph.GraphTypes;

/**
 * Refuses a link task whose validation and test edges are in the graph, unless time hides them.
 * Datasets of format 2 could keep those edges without recording it. The version does not rule that
 * out, since adding to a dataset changes it, so a few of the edges are looked up.
 */
final class HeldOutLeakCheck {
  private static final int PROBES = 16;

  private HeldOutLeakCheck() {}

  static void check(BatchPlan plan) {
    Task task = plan.seeds.choice.task();
    if (task == null
        || plan.dataset.manifest().job().isEmpty()
        || !task.kind().equals("link_prediction")
        || (task.hasTimes() && plan.time.temporal() && plan.time.asOf() == null)) {
      return;
    }
    require(
        HeldOutEdgeTable.setsOf(task).stream()
            .noneMatch(set -> isInGraph(set, plan.dataset, plan.types)),
        "the graph holds the validation and test edges of task '%s', so seeds would see their"
            + " answers; preprocess it again without keep_held_out_edges%s",
        task.name(),
        task.hasTimes() ? ", or sample by each seed's own time" : "");
  }

  private static boolean isInGraph(SeedSet set, GraphDataset dataset, GraphTypes types) {
    int type = types.edgeType(set.type());
    try (MappedArray ends = peek(set.seeds());
        MappedArray indptr = peek(dataset.indptr());
        MappedArray sources = peek(dataset.indices());
        MappedArray edgeTypes = dataset.edgeTypeIndices().map(HeldOutLeakCheck::peek).orElse(null);
        MappedArray seedTimes = set.times().map(HeldOutLeakCheck::peek).orElse(null);
        MappedArray times =
            set.times().flatMap(own -> dataset.times()).map(HeldOutLeakCheck::peek).orElse(null)) {
      long count = set.seeds().rows();
      for (long seed = 0; seed < count; seed += count / PROBES + 1) {
        long source = types.offset(types.source(type)) + ends.getLong(2 * seed);
        long node = types.offset(types.destination(type)) + ends.getLong(2 * seed + 1);
        for (long edge = indptr.getLong(node); edge < indptr.getLong(node + 1); edge++) {
          if (sources.getLong(edge) == source
              && (edgeTypes == null || edgeTypes.getLong(edge) == type)
              && (times == null
                  || seedTimes == null
                  || times.getLong(edge) == seedTimes.getLong(seed))) {
            return true;
          }
        }
      }
    }
    return false;
  }

  // A few elements are read, so the checksums are left to whatever reads the rest.
  private static MappedArray peek(StoredArray array) {
    return array.map(/* verify= */ false, /* random= */ true);
  }
}
