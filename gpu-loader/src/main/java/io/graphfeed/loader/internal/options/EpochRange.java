package io.graphfeed.loader.internal.options;

import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.io.Serializable;
import java.util.List;

/** The epochs to run: from a batch of epoch {@code first} to just before epoch {@code end}. */
public record EpochRange(int first, long firstBatch, int end) implements Serializable {
  public static final Option<Integer> EPOCHS =
      Option.of(
          "epochs",
          "N",
          ValueType.INT,
          "Stop before epoch N, counting from 0. Default: after one epoch.");
  public static final Option<Integer> START_EPOCH =
      Option.of("start-epoch", "E", ValueType.INT, "Resume at epoch E. Default: 0.").byDefault(0);
  public static final Option<Long> START_BATCH =
      Option.of(
              "start-batch",
              "B",
              ValueType.LONG,
              "Resume at batch B of that epoch, counted over all ranks. Default: 0.")
          .byDefault(0L);

  public static final List<Option<?>> ALL = List.of(EPOCHS, START_EPOCH, START_BATCH);

  public static EpochRange of(OptionValues given, long batchesPerEpoch) {
    int first = given.get(START_EPOCH);
    given.require(
        first >= 0 && first < Integer.MAX_VALUE,
        "%s is 0 to %d, not %d",
        START_EPOCH,
        Integer.MAX_VALUE - 1,
        first);
    int end = given.find(EPOCHS).orElse(first + 1);
    given.require(end > 0, "%s is 1 or more, not %d", EPOCHS, end);
    given.require(
        end > first,
        "%s counts from epoch 0, so with %s %d it is %d or more, not %d",
        EPOCHS,
        START_EPOCH,
        first,
        first + 1,
        end);
    long batch = given.get(START_BATCH);
    given.require(
        batch >= 0 && batch <= batchesPerEpoch,
        "%s is 0 to %d, the end of the epoch, not %d",
        START_BATCH,
        batchesPerEpoch,
        batch);
    return new EpochRange(first, batch, end);
  }

  public long firstBatchOf(int epoch) {
    return epoch == first ? firstBatch : 0;
  }
}
