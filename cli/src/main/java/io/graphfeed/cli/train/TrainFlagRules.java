package io.graphfeed.cli.train;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.cli.flags.FlagRules;
import io.graphfeed.cli.flags.LoadOptions;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.internal.options.PlacementOptions;
import io.graphfeed.loader.internal.options.SeedSourceOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.Spelling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Which flags of {@code load} are refused by {@code train}, described anew, or checkpointed. */
final class TrainFlagRules implements IModelTransformer {
  private static final Map<String, String> REFUSED = new LinkedHashMap<>();

  static {
    refuse(
        "it needs a task's labels; choose one with --task",
        "--all-nodes",
        "--layerwise",
        "--seeds",
        "--seed-type",
        "--seed-columns");
    refuse(
        "it reads no file of seeds",
        "--header",
        "--delimiter",
        "--encoding",
        "--comments",
        "--float-ids",
        "--quotes",
        "--totals");
    refuse(
        "it learns labels of nodes, not links",
        "--negatives",
        "--never-true-negatives",
        "--fixed-negatives",
        "--exclude",
        "--reverse-type");
    refuse("the model reads only the features of nodes", "--edge-features", "--edge-ids");
    refuse("it resumes from --checkpoint", "--start-epoch", "--start-batch");
    refuse("its ranks must share gradients; use --executors N", "--ranks", "--rank");
    refuse("load with the same options writes the same batches", "--dump", "--dump-views");
  }

  /** The flags that change the batches, besides those that the trainer records itself. */
  private static final List<String> BATCH_FLAGS =
      List.of(
          "--fanout",
          "--batch-size",
          "--max-batches",
          "--remainder",
          "--shuffle",
          "--expand",
          "--sample-mode",
          "--batch-dependency",
          "--layer-dependency",
          "--walks",
          "--walk-length",
          "--replace",
          "--weighted",
          "--weight-feature",
          "--mask",
          "--per-edge-type",
          "--type-fanout",
          "--temporal",
          "--window",
          "--as-of",
          "--equal-times",
          "--cast");

  private static final Map<String, String> DESCRIPTIONS =
      Map.of(
          "--epochs", "In all, with those of a checkpoint. Default: 10.",
          "--seed", "Seeds the shuffle, the draws, the weights and the dropout. Default: 0.",
          "--features-on", "gpu, pinned, cpu or disk, for all features or one. Default: by size.",
          "--remainder", "empty, pad or drop, for a last step that is not full. Default: empty.");

  private static void refuse(String reason, String... flags) {
    Arrays.stream(flags).forEach(flag -> REFUSED.put(flag, reason));
  }

  static void check(FlagRules flags, OptionValues given) {
    REFUSED.forEach(
        (flag, reason) -> require(!flags.has(flag), "train takes no %s: %s", flag, reason));
    require(
        given.get(SeedSourceOptions.SPLIT) == Split.TRAIN,
        "train takes no other --split: it learns from train, and scores validation and test");
    require(
        !PlacementOptions.onlySamples(given),
        "train takes no --features-on none: the model reads the features");
  }

  /** Gives the name and value of each flag that a resumed run must repeat. */
  static void forEachBatchFlag(OptionValues given, BiConsumer<String, String> setting) {
    for (Option<?> option : LoadOptions.ALL) {
      String flag = Spelling.FLAG.of(option.name);
      if (BATCH_FLAGS.contains(flag)) {
        given.find(option).ifPresent(value -> setting.accept(flag, value.toString()));
      }
    }
  }

  @Override
  public CommandSpec transform(CommandSpec command) {
    // An option cannot be changed in place, so all are added again to keep their order.
    for (OptionSpec option : List.copyOf(command.options())) {
      if (!option.usageHelp() && !option.versionHelp()) {
        command.remove(option).addOption(forTrain(option));
      }
    }
    return command;
  }

  private static OptionSpec forTrain(OptionSpec option) {
    String name = option.longestName();
    if (REFUSED.containsKey(name) || name.equals("--split")) {
      return option.toBuilder().hidden(true).build();
    }
    return DESCRIPTIONS.containsKey(name)
        ? option.toBuilder().description(DESCRIPTIONS.get(name)).build()
        : option;
  }
}
