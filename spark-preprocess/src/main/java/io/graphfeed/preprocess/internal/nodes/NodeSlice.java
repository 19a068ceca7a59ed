package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.AttributeRange;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A range of nodes of one type, with every table's attributes for them in row order. */
final class NodeSlice {
  /** Where a slice lies. */
  record Bounds(String type, long first, int size) implements Serializable {}

  /** What is sent to a slice. */
  sealed interface Delivery extends Serializable {
    int table();
  }

  /** Some of a table's rows, by their offsets in the slice. */
  record Values(int table, LongList offsets, Attributes attributes) implements Delivery {}

  /** Some of the nodes in a split's list. */
  record ListedNodes(int table, LongList offsets, IdList ids, NodeScan.Listed list)
      implements Delivery {}

  /** How many of a slice's nodes a table with features has no row for. */
  record Absent(int table, String type, long nodes) implements Serializable {}

  private final Bounds bounds;
  private final List<AttributeSpec> specs;
  private final List<AttributeRange> ranges = new ArrayList<>();
  private IntPredicate training = offset -> false;
  // One table has a type's times, and they hold for the values in all of its tables.
  private IntToLongFunction times = offset -> Long.MIN_VALUE;

  /** {@code tables} are those that have this slice's type, in ascending order. */
  NodeSlice(
      Bounds bounds, List<AttributeSpec> specs, List<Integer> tables, List<Delivery> deliveries) {
    this.bounds = bounds;
    this.specs = specs;
    for (int table : tables) {
      ranges.add(assemble(table, deliveries.stream().filter(p -> p.table() == table).toList()));
    }
    ranges.stream()
        .filter(range -> !specs.get(range.table()).tasks().isEmpty())
        .findFirst()
        .ifPresent(range -> training = offset -> isTraining(range, offset));
    ranges.stream()
        .filter(range -> specs.get(range.table()).time() != null)
        .findFirst()
        .ifPresent(range -> times = offset -> timeOf(range, offset));
  }

  private AttributeRange assemble(int table, List<Delivery> deliveries) {
    int[] rows = new int[bounds.size];
    Arrays.fill(rows, -1);
    List<Attributes> parts = new ArrayList<>();
    parts.add(Attributes.empty(specs.get(table).columnCount()));
    int filled = 0;
    for (Delivery delivery : deliveries) {
      if (delivery instanceof Values values) {
        parts.add(values.attributes);
        for (int i = 0; i < values.offsets.size(); i++) {
          rows[(int) values.offsets.get(i)] = filled++;
        }
      }
    }
    Attributes attributes = Attributes.joined(parts);
    applyLists(deliveries, rows, attributes.flags());
    return new AttributeRange(
        table,
        bounds.type,
        bounds.first,
        attributes,
        rows,
        offset -> training.test(offset),
        offset -> times.applyAsLong(offset));
  }

  private void applyLists(List<Delivery> deliveries, int[] rows, LongList flags) {
    Map<Integer, NodeScan.@Nullable Listed[]> listedIn = new HashMap<>();
    for (Delivery delivery : deliveries) {
      if (!(delivery instanceof ListedNodes listed)) {
        continue;
      }
      NodeScan.Listed list = listed.list;
      NodeScan.@Nullable Listed[] seen =
          listedIn.computeIfAbsent(list.task(), task -> new NodeScan.Listed[bounds.size]);
      for (int i = 0; i < listed.offsets.size(); i++) {
        int offset = (int) listed.offsets.get(i);
        NodeScan.Listed other = seen[offset];
        if (other != null && other.split() != list.split()) {
          throw new BadInputException(
              other.source() + " and " + list.source(),
              "the id '%s' is listed for both %s and %s"
                  .formatted(listed.ids.get(i, new Id()), other.split(), list.split()));
        }
        seen[offset] = list;
        int row = rows[offset];
        if (row >= 0) {
          flags.set(row, RowFlags.withSplit(flags.get(row), list.task(), list.split()));
        }
      }
    }
  }

  private boolean isTraining(AttributeRange range, int offset) {
    int row = range.rows()[offset];
    return row >= 0
        && RowFlags.split(range.attributes().flags().get(row), 0) == Split.TRAIN
        && !SeedRows.lacksLabel(specs.get(range.table()), range.attributes(), 0, row);
  }

  private static long timeOf(AttributeRange range, int offset) {
    int row = range.rows()[offset];
    return row < 0 ? Long.MIN_VALUE : range.attributes().times().get(row);
  }

  List<AttributeRange> ranges() {
    return ranges;
  }

  List<Absent> absent() {
    return ranges.stream()
        .filter(range -> !specs.get(range.table()).featureNames().isEmpty())
        .map(
            p ->
                new Absent(
                    p.table(), p.type(), Arrays.stream(p.rows()).filter(row -> row < 0).count()))
        .filter(absent -> absent.nodes > 0)
        .toList();
  }

  List<SeedRows.Part> storeSeeds(Workspace workspace) {
    List<SeedRows.Part> parts = new ArrayList<>();
    for (AttributeRange range : ranges) {
      AttributeSpec spec = specs.get(range.table());
      LongList nodes = new LongList();
      IntStream.range(0, bounds.size)
          .filter(offset -> range.rows()[offset] >= 0)
          .forEach(offset -> nodes.add(bounds.first + offset));
      int[] rows = Arrays.stream(range.rows()).filter(row -> row >= 0).toArray();
      for (int task = 0; task < spec.tasks().size(); task++) {
        parts.add(
            SeedRows.of(spec, task, range.attributes(), rows, List.of(nodes))
                .store(workspace, spec.tasks().get(task).name(), bounds.type));
      }
    }
    return parts;
  }
}
