package io.graphfeed.preprocess.internal.draft;

import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table of a draft, with what is known or proposed about it so far. */
final class DraftTable {
  /** Some of a table's columns, which are read as one key. */
  record Columns(DraftTable table, List<String> names) {
    @Override
    public String toString() {
      return String.join(", ", names);
    }
  }

  /**
   * A foreign key.
   *
   * @param rows how many rows have a value
   * @param dangling how many of those name no row of the parent
   */
  record Link(List<String> columns, DraftTable parent, long rows, long dangling, String why) {}

  /** Null for a type that only other tables name. */
  final @Nullable TableSource source;

  final String type;

  /** The job's keys that say where it is and how it is read, with their values in YAML. */
  final Map<String, String> location = new LinkedHashMap<>();

  final List<SourceColumn> columns;
  final Map<String, ColumnFacts> facts = new HashMap<>();
  long rows;

  List<String> key = List.of();
  String whyKey = "No key is declared, so each row is a node.";
  final List<Link> links = new ArrayList<>();

  /** The declared references, until they are checked and become links. */
  final Map<List<String>, DraftTable> declared = new LinkedHashMap<>();

  List<String> time = List.of();
  @Nullable Link timeFrom;
  String whyTime = "";

  /** Whether its rows are edges, from its first link to its second. */
  boolean isEdgeList;

  /** What was considered and not proposed. */
  final List<String> notes = new ArrayList<>();

  DraftTable(String type, @Nullable TableSource source, List<SourceColumn> columns) {
    this.type = type;
    this.source = source;
    this.columns = columns;
  }

  /** The columns that hold one value, and have a name of their own. */
  List<String> names() {
    Map<String, Long> uses =
        columns.stream().collect(Collectors.groupingBy(SourceColumn::name, Collectors.counting()));
    return columns.stream()
        .filter(column -> column.values().compareTo(SourceColumn.Values.TIME) <= 0)
        .map(SourceColumn::name)
        .filter(name -> !name.isEmpty() && uses.getOrDefault(name, 0L) == 1)
        .toList();
  }

  int position(String name) {
    return columns.stream().map(SourceColumn::name).toList().indexOf(name);
  }

  SourceColumn.Values values(String name) {
    return columns.get(position(name)).values();
  }

  /** A column that was not scanned has no values. */
  ColumnFacts facts(String name) {
    return facts.getOrDefault(name, new ColumnFacts());
  }

  Columns columns(List<String> names) {
    return new Columns(this, names);
  }

  Columns keyColumns() {
    return columns(key);
  }

  boolean isTimed() {
    return !time.isEmpty() || timeFrom != null;
  }

  /** The column that its times come from, which may be an ancestor's. */
  ColumnFacts timeFacts() {
    return timeFrom == null ? facts(time.get(0)) : timeFrom.parent().timeFacts();
  }

  boolean dropsRows() {
    return timeFrom != null && timeFrom.rows() - timeFrom.dangling() < rows;
  }
}
