package io.graphfeed.loader.internal.options;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.seeds.TimeRule;
import java.util.ArrayList;
import java.util.List;

/** Tells the user which seeds and which temporal sampling the defaults chose. */
final class DefaultNotes {
  private DefaultNotes() {}

  static List<String> about(BatchPlan plan, OptionValues given) {
    List<String> notes = new ArrayList<>();
    Task task = plan.seeds.choice.task();
    if (task != null && !given.has(SeedSourceOptions.TASK)) {
      notes.add(
          plan.seeds.choice.split() == null
              ? "seeds: as listed, and looked up in task '%s'".formatted(task.name())
              : "seeds: the %s split of task '%s'"
                  .formatted(plan.seeds.choice.split(), task.name()));
    } else if (plan.seeds.everyNode() && !given.has(SeedSourceOptions.ALL_NODES)) {
      boolean noTask = plan.dataset.tasks().isEmpty();
      notes.add("seeds: every node" + (noTask ? "" : ", as no task has a train split"));
    }
    if (TimeOptions.ALL.stream().noneMatch(given::has) && TimeRule.hasTimes(plan.dataset)) {
      notes.add(
          plan.time.temporal()
              ? "edges: only from each seed's past"
              : "edges: of any time, even after a seed's; %s takes only earlier ones"
                  .formatted(given.spell(TimeOptions.TEMPORAL)));
    }
    if (plan.time.temporal() && lacksHistory(plan)) {
      notes.add(
          "history: the dataset stores no validation or test edges for later seeds to see;"
              + " preprocess it with this release to get them");
    }
    if (plan.bidirectional && !plan.reverses().lacking().isEmpty()) {
      notes.add(
          "subgraph: %s keep only their sampled edges, since no one type is their reverse"
              .formatted(plan.reverses().lacking()));
    }
    return notes;
  }

  private static boolean lacksHistory(BatchPlan plan) {
    return plan.types.heldOutCount() == 0
        && plan.seeds.choice.split() != Split.TRAIN
        && plan.dataset.tasks().stream()
            .anyMatch(task -> task.kind().equals("link_prediction") && task.isSplitByTime());
  }
}
