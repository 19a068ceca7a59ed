package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.LONG;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Remainder;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;

/** The options that say which batches of an epoch this process makes. */
public final class RankOptions {
  public static final Option<Long> MAX_BATCHES =
      Option.of(
              "max-batches",
              "N",
              LONG,
              "End each epoch after N batches, counted over all ranks. Default: no limit.")
          .byDefault(Long.MAX_VALUE);
  public static final Option<Integer> RANKS =
      Option.of("ranks", "N", INT, "Divide each epoch among N processes. Default: 1.").byDefault(1);
  public static final Option<Integer> RANK =
      Option.of("rank", "R", INT, "Make the batches of process R, counting from 0. Default: 0.")
          .byDefault(0);
  static final Option<Remainder> REMAINDER =
      Option.of(
          "remainder",
          "RULE",
          choice(Remainder.values()),
          "Treat a last step that is not full by the rule empty, pad, drop or uneven."
              + " Default: pad where several ranks take training seeds; uneven with --gpus, or"
              + " with --executors and no --barrier; and otherwise empty.");

  public static final List<Option<?>> ALL = List.of(MAX_BATCHES, RANKS, RANK, REMAINDER);

  private RankOptions() {}

  static void check(OptionValues given) {
    given.enables(RANKS, RANK);
    given.enables(RANK, RANKS);
    long limit = given.get(MAX_BATCHES);
    int ranks = given.get(RANKS);
    int rank = given.get(RANK);
    given.require(limit >= 0, "%s is 0 or more, not %d", MAX_BATCHES, limit);
    given.require(ranks > 0, "%s is 1 or more, not %d", RANKS, ranks);
    given.require(rank >= 0 && rank < ranks, "%s is 0 to %d, not %d", RANK, ranks - 1, rank);
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    builder.maxBatches(given.get(MAX_BATCHES)).rank(given.get(RANK), given.get(RANKS));
    given.ifSet(REMAINDER, builder::remainder);
  }
}
