package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.ValueType.choice;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import io.graphfeed.loader.LoaderBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The options that say where the seeds come from, and in which order. */
public final class SeedSourceOptions {
  public static final Option<String> TASK =
      Option.of(
          "task", "NAME", TEXT, "Default: the first that has the split, preferring one on nodes.");
  public static final Option<Split> SPLIT =
      Option.of("split", "train|validation|test", choice(Split.values()), "Default: train.")
          .byDefault(Split.TRAIN);
  public static final Option<Boolean> ALL_NODES =
      Option.ofSwitch("all-nodes", "Every node is a seed, as when there is no task.");
  static final Option<Boolean> SHUFFLE =
      Option.negatable("shuffle", "Default: shuffled, except for the validation and test splits.");

  static final List<Option<?>> ALL = List.of(TASK, SPLIT, ALL_NODES, SHUFFLE);

  private SeedSourceOptions() {}

  static void check(OptionValues given) {
    given.conflicts(ALL_NODES, TASK, SPLIT);
  }

  static void choose(
      OptionValues given, LoaderBuilder builder, boolean needsDefault, Consumer<String> notes) {
    given.ifSet(SPLIT, builder::split);
    if (given.has(ALL_NODES)) {
      builder.allNodes();
    } else if (given.has(TASK)) {
      builder.task(given.get(TASK));
    } else if (needsDefault) {
      chooseTask(given, builder, notes);
    }
  }

  private static void chooseTask(
      OptionValues given, LoaderBuilder builder, Consumer<String> notes) {
    Split wanted = given.get(SPLIT);
    List<Task> tasks = builder.dataset().tasks();
    Optional<Task> chosen =
        tasks.stream()
            .filter(candidate -> !candidate.sets(wanted).isEmpty())
            .min(Comparator.comparing(Task::onEdges));
    if (chosen.isPresent()) {
      builder.task(chosen.get().name());
      notes.accept("seeds: the " + wanted + " split of task '" + chosen.get().name() + "'");
    } else if (!given.has(SPLIT)) {
      builder.allNodes();
      notes.accept("seeds: every node" + (tasks.isEmpty() ? "" : ", as no task has a train split"));
    }
  }
}
