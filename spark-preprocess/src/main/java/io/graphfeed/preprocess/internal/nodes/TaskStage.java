package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.ArrayTarget;
import io.graphfeed.dataset.internal.write.PartWriter;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Stored;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes each split's seeds, in row order, and their labels. */
final class TaskStage {
  /** For consecutive rows: the ordinal of each one's split, and its class code. */
  record Members(byte[] splits, int[] labels) implements Serializable {}

  /** {@code counts} has the number of members in each split. */
  record Part(long firstRow, int[] counts, Stored<Members> members) implements Serializable {}

  private record Targets(ArrayTarget seeds, @Nullable ArrayTarget labels) implements Serializable {}

  private record Placed(Part part, long[] offsets) implements Serializable {}

  private TaskStage() {}

  static void run(
      Run run, String nodeType, long nodes, List<Part> parts, @Nullable Classes classes) {
    long[] totals = new long[Split.values().length];
    List<Placed> placed = new ArrayList<>();
    for (Part part : parts) {
      placed.add(new Placed(part, totals.clone()));
      for (int split = 0; split < totals.length; split++) {
        totals[split] += part.counts[split];
      }
    }
    List<Targets> targets = new ArrayList<>();
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (Split split : Split.values()) {
      long count = totals[split.ordinal()];
      ArrayTarget seeds = run.writer().taskArray(split, "seeds", DType.indexFor(nodes), count);
      ArrayTarget labels =
          classes == null ? null : run.writer().taskArray(split, "labels", DType.INT64, count);
      targets.add(new Targets(seeds, labels));
      sets.add(
          new Manifest.SeedSet(
              split, nodeType, seeds.entry(), labels == null ? null : labels.entry(), null));
    }
    run.writer().wrote(run.taskPer(placed).flatMap(p -> write(p, targets).iterator()).collect());
    run.writer()
        .task(
            classes == null
                ? new Manifest.Task("nodes", null, null, List.of(), sets)
                : new Manifest.Task("node_classification", null, classes.count(), classes.names(), sets));
  }

  private static List<Piece> write(Placed placed, List<Targets> targets) {
    Members members = placed.part.members.load();
    List<Piece> pieces = new ArrayList<>();
    for (int split = 0; split < targets.size(); split++) {
      Targets own = targets.get(split);
      long offset = placed.offsets[split];
      pieces.addAll(write(own.seeds, offset, members, split, i -> placed.part.firstRow + i));
      if (own.labels != null) {
        pieces.addAll(write(own.labels, offset, members, split, i -> members.labels[i]));
      }
    }
    return pieces;
  }

  private static List<Piece> write(
      ArrayTarget target, long offset, Members members, int split, IntToLongFunction value) {
    try (PartWriter writer = target.openAtRow(offset)) {
      for (int i = 0; i < members.splits.length; i++) {
        if (members.splits[i] == split) {
          writer.putIndex(value.applyAsLong(i));
        }
      }
      return writer.finish();
    }
  }
}
