package io.graphfeed.loader.spark.internal.table.content;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import io.graphfeed.loader.spark.internal.table.column.CellWriter;
import io.graphfeed.loader.spark.internal.table.column.SqlArray;
import io.graphfeed.loader.spark.internal.table.column.SqlValues;
import io.graphfeed.loader.spark.internal.table.column.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** The columns for a task's seeds of one type: in the seeds table, and beside each node. */
final class TaskColumns {

  /** Writes the value of the seed at an index of one split. */
  private interface SeedCell {
    void write(long index, InternalRow row, int ordinal);
  }

  private final List<Split> splits;
  private final List<SeedSet> sets;
  private final Task task;
  private final String type;
  private final boolean byNode;

  /**
   * If {@code byNode}, a row is a node with its latest seed, or with nulls. Otherwise it is a seed.
   */
  TaskColumns(Task task, String type, boolean byNode) {
    this.byNode = byNode;
    this.task = task;
    this.type = type;
    splits =
        Arrays.stream(Split.values()).filter(split -> task.sets(split).containsKey(type)).toList();
    sets = splits.stream().map(split -> requireNonNull(task.sets(split).get(type))).toList();
  }

  List<TableColumn<NodeCursor>> all() {
    List<TableColumn<NodeCursor>> columns = new ArrayList<>();
    columns.add(TableColumn.of("split", DataTypes.StringType, cursor -> cell(cursor, this::split)));
    sets.stream()
        .flatMap(set -> set.labels().stream())
        .findFirst()
        .ifPresent(labels -> addLabels(labels, columns));
    if (task.hasTimes()) {
      columns.add(
          TableColumn.of(
              "seed_time",
              DataTypes.LongType,
              cursor -> values(cursor, SeedSet::times, TaskColumns::number)));
    }
    return columns.stream().map(TableColumn::orNull).toList();
  }

  /** The columns for one end of each seed: its row, and its original id. */
  List<TableColumn<NodeCursor>> end(int end, int nodeType, String rowName, String idName) {
    int width = task.onEdges() ? 2 : 1;
    return List.of(
        TableColumn.of(
            rowName,
            DataTypes.LongType,
            cursor ->
                values(
                    cursor,
                    set -> Optional.of(set.seeds()),
                    seeds ->
                        (index, row, ordinal) ->
                            row.setLong(ordinal, seeds.getLong(width * index + end)))),
        TableColumn.of(
            idName,
            DataTypes.StringType,
            cursor -> {
              LongFunction<String> ids = cursor.arrays.originalIds().ofType(nodeType);
              return values(
                  cursor,
                  set -> Optional.of(set.seeds()),
                  seeds ->
                      (index, row, ordinal) ->
                          row.update(
                              ordinal,
                              UTF8String.fromString(
                                  ids.apply(seeds.getLong(width * index + end)))));
            }));
  }

  /** The rows of the given negatives, if any split has them. */
  Optional<TableColumn<NodeCursor>> negatives() {
    return sets.stream()
        .flatMap(set -> set.negatives().stream())
        .findFirst()
        .map(
            some ->
                TableColumn.<NodeCursor>of(
                        "negatives",
                        DataTypes.createArrayType(SqlValues.typeOf(some.dtype()), false),
                        cursor -> values(cursor, SeedSet::negatives, TaskColumns::vector))
                    .orNull());
  }

  private void addLabels(StoredArray some, List<TableColumn<NodeCursor>> columns) {
    require(
        sets.stream()
            .flatMap(set -> set.labels().stream())
            .allMatch(
                other -> other.dtype() == some.dtype() && other.rowBytes() == some.rowBytes()),
        "the labels of task '%s' differ in type or width between splits, so they cannot be one column",
        task.name());
    if (some.shape().length > 1) {
      columns.add(TableColumn.ofRows("label", some, cursor -> labels(cursor, TaskColumns::vector)));
      return;
    }
    columns.add(
        TableColumn.of(
            "label",
            SqlValues.typeOf(some.dtype()),
            cursor -> labels(cursor, TaskColumns::number)));
    if (!task.classNames().isEmpty()) {
      columns.add(
          TableColumn.of(
              "label_name", DataTypes.StringType, cursor -> labels(cursor, this::className)));
    }
  }

  private SeedCell split(int set) {
    UTF8String name = UTF8String.fromString(splits.get(set).toString());
    return (index, row, ordinal) -> row.update(ordinal, name);
  }

  private static SeedCell number(MappedArray labels) {
    return (index, row, ordinal) -> SqlValues.write(labels, index, row, ordinal);
  }

  private static SeedCell vector(MappedArray labels) {
    SqlArray array = new SqlArray(labels.stored().dtype());
    return (index, row, ordinal) -> row.update(ordinal, array.row(labels, index));
  }

  private SeedCell className(MappedArray labels) {
    List<UTF8String> names = task.classNames().stream().map(UTF8String::fromString).toList();
    return (index, row, ordinal) -> row.update(ordinal, names.get((int) labels.getLong(index)));
  }

  private CellWriter labels(NodeCursor cursor, Function<MappedArray, SeedCell> reader) {
    return values(cursor, SeedSet::labels, reader);
  }

  private CellWriter values(
      NodeCursor cursor,
      Function<SeedSet, Optional<StoredArray>> array,
      Function<MappedArray, SeedCell> reader) {
    SeedCell none = (index, row, ordinal) -> row.setNullAt(ordinal);
    return cell(
        cursor, set -> array.apply(sets.get(set)).map(cursor.arrays::of).map(reader).orElse(none));
  }

  private SeedPositions latestSeeds(NodeCursor cursor) {
    return cursor.arrays.positionsIn(
        sets.stream().map(SeedSet::seeds).toList(),
        task.hasTimes() ? sets.stream().map(set -> set.times().orElseThrow()).toList() : List.of(),
        type);
  }

  /** As {@link SeedPositions#of}, for a seed's number among those of all splits. */
  private long positionOf(long seed) {
    int set = 0;
    for (; seed >= sets.get(set).seeds().rows(); set++) {
      seed -= sets.get(set).seeds().rows();
    }
    return seed * sets.size() + set;
  }

  private CellWriter cell(NodeCursor cursor, IntFunction<SeedCell> ofSet) {
    SeedCell[] cells = IntStream.range(0, sets.size()).mapToObj(ofSet).toArray(SeedCell[]::new);
    LongUnaryOperator positions = byNode ? latestSeeds(cursor)::of : this::positionOf;
    return (row, ordinal) -> {
      long position = positions.applyAsLong(cursor.row());
      if (position == SeedPositions.NONE) {
        row.setNullAt(ordinal);
      } else {
        cells[(int) (position % cells.length)].write(position / cells.length, row, ordinal);
      }
    };
  }
}
