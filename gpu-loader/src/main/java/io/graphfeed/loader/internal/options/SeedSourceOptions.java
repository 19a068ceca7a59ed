package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.dataset.Split;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;

/** The options that say where the seeds come from, and in which order. */
public final class SeedSourceOptions {
  public static final Option<String> TASK =
      Option.of(
          "task",
          "NAME",
          TEXT,
          "Take the seeds and labels from this task. Default: the first that has the split,"
              + " preferring one on nodes.");
  public static final Option<Split> SPLIT =
      Option.of(
              "split",
              "train|validation|test",
              choice(Split.values()),
              "Take the seeds from this split. Default: train.")
          .byDefault(Split.TRAIN);
  public static final Option<Boolean> ALL_NODES =
      Option.ofSwitch("all-nodes", "Make every node a seed, as when the dataset has no task.");
  public static final Option<String> ALL_OF =
      Option.of(
          "all-of",
          "TYPE",
          TEXT,
          "Make every node of this type a seed, in order. With --as-of, nodes that have a later"
              + " time are left out. Default: a task's seeds.");
  public static final Option<Boolean> LAYERWISE =
      Option.ofSwitch("layerwise", "Take every node once, in order, with all its in-edges.");
  static final Option<Boolean> SHUFFLE =
      Option.negatable(
          "shuffle",
          "Shuffle the seeds in each epoch. Default: on, except for the validation and test"
              + " splits.");

  public static final List<Option<?>> ALL =
      List.of(TASK, SPLIT, ALL_NODES, ALL_OF, LAYERWISE, SHUFFLE);

  private SeedSourceOptions() {}

  static void check(OptionValues given) {
    given.conflicts(ALL_NODES, TASK, SPLIT);
    given.conflicts(ALL_OF, TASK, SPLIT, ALL_NODES, LAYERWISE);
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    given.ifSet(SPLIT, builder::split);
    given.ifSet(TASK, builder::task);
    given.ifSet(SHUFFLE, builder::shuffle);
    given.ifSet(ALL_OF, builder::allOf);
    if (given.has(ALL_NODES)) {
      builder.allNodes();
    }
  }
}
