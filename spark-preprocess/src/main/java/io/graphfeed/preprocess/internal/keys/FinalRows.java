package io.graphfeed.preprocess.internal.keys;

import io.graphfeed.dataset.TimeRange;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.LateSplits;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.nodes.NodeScan;
import io.graphfeed.preprocess.internal.nodes.RowKeys;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a table's scanned blocks their final times and splits, and takes out the rows that go. */
final class FinalRows {
  private record Pending(NodeScan.Block block, @Nullable SpillFile<LongList> times)
      implements Serializable {}

  private record Finished(
      NodeScan.@Nullable Block kept, NodeScan.@Nullable CutRows cut, @Nullable TimeRange times)
      implements Serializable {}

  /** {@code retimed} if the times that were read, if any, are not the final ones. */
  private record Rules(
      AttributeSpec spec, RowRules job, boolean retimed, boolean resplit, Workspace workspace)
      implements Serializable {}

  private FinalRows() {}

  /** Whether the times that a scan reads are not yet the table's. */
  static boolean isRetimed(NodeTableSpec table) {
    return table.keys().timeFrom() != null || table.keys().timeOffset() != null;
  }

  /** {@code times} are null if the scan's stand, and the job cuts none of them. */
  static NodeScan.Result of(
      JobContext run, NodeScan.Result scan, @Nullable RowTimes times, RowRules job) {
    NodeTableSpec table = scan.table();
    boolean resplit =
        !table.attributes().tasks().isEmpty() && (isRetimed(table) || !table.hasKey());
    if (times == null && !resplit) {
      return scan;
    }
    Rules rules = new Rules(table.attributes(), job, isRetimed(table), resplit, run.workspace());
    List<Finished> blocks =
        run.map(
            IntStream.range(0, scan.blocks().size())
                .mapToObj(
                    b ->
                        new Pending(
                            scan.blocks().get(b), times == null ? null : times.blocks().get(b)))
                .toList(),
            pending -> finish(pending, rules));
    ValueShapes shapes = scan.shapes();
    if (times != null) {
      shapes =
          new ValueShapes(
              shapes.widths(),
              shapes.seenAt(),
              times.origin().integerTimes(),
              times.origin().calendarTimes(),
              present(blocks, Finished::times).stream().reduce(TimeRange::span).orElse(null));
    }
    List<NodeScan.Block> kept = present(blocks, Finished::kept);
    for (int b = 0; b < blocks.size(); b++) {
      SpillFile<Attributes> read = scan.blocks().get(b).values();
      NodeScan.Block now = blocks.get(b).kept;
      if (now == null || !now.values().equals(read)) {
        read.delete();
      }
    }
    return new NodeScan.Result(table, kept, present(blocks, Finished::cut), scan.lists(), shapes);
  }

  private static <T> List<T> present(List<Finished> blocks, Function<Finished, @Nullable T> part) {
    return blocks.stream().flatMap(block -> Stream.<T>ofNullable(part.apply(block))).toList();
  }

  private static Finished finish(Pending pending, Rules rules) {
    NodeScan.Block block = pending.block;
    LongList exact = pending.times == null ? null : pending.times.load();
    IntPredicate stays =
        row ->
            exact == null
                || (exact.get(row) != RowTimes.NONE && !rules.job.isAfterCut(exact.get(row)));
    int[] kept = IntStream.range(0, block.ids().size()).filter(stays).toArray();
    Attributes values = block.values().load();
    boolean whole = kept.length == block.ids().size();
    if (whole && !rules.retimed && !rules.resplit) {
      return new Finished(block, null, rangeOf(values));
    }
    IdList ids = block.ids().ids().load();
    NodeScan.CutRows cut = null;
    if (!whole) {
      IdList gone = ids.select(IntStream.range(0, ids.size()).filter(stays.negate()).toArray());
      cut = new NodeScan.CutRows(block.type(), block.file(), IdBlock.store(rules.workspace, gone));
      if (kept.length == 0) {
        return new Finished(null, cut, null);
      }
      ids = ids.select(kept);
      values = values.select(kept);
    }
    if (exact != null && rules.retimed) {
      LongList times = new LongList(kept.length);
      Arrays.stream(kept).forEach(row -> times.add(rules.job.timeOfExact(exact.get(row))));
      values = new Attributes(values.columns(), times, values.flags());
    }
    if (rules.resplit) {
      LateSplits.assign(rules.spec, rules.job, ids, values);
    }
    NodeScan.Block rest =
        new NodeScan.Block(
            block.type(),
            block.file(),
            whole ? block.ids() : IdBlock.store(rules.workspace, ids),
            rules.workspace.store(values),
            values.byteCount(),
            whole ? block.keys() : referencesOf(block, kept, rules.workspace));
    return new Finished(rest, cut, rangeOf(values));
  }

  private static @Nullable TimeRange rangeOf(Attributes values) {
    return values.hasTimes() ? new TimeRange(values.times().min(), values.times().max()) : null;
  }

  private static NodeScan.Keys referencesOf(NodeScan.Block block, int[] kept, Workspace workspace) {
    List<RowKeys.Targets> references =
        RowTimes.keysOf(block).references().stream()
            .map(all -> new RowKeys.Targets(all.ids(), all.indexes().select(kept)))
            .toList();
    return new NodeScan.Keys(
        workspace.store(new RowKeys(references, new LongList(), List.of())),
        block.keys().idForms(),
        block.keys().referenceForms());
  }
}
