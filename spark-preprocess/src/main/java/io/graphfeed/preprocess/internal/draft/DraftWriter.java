package io.graphfeed.preprocess.internal.draft;

import io.graphfeed.preprocess.internal.read.csv.CsvSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a draft as a job file, with the reason above each choice. */
final class DraftWriter {
  private static final String ENTRY = "    ";

  private final Draft draft;
  private final StringBuilder out = new StringBuilder();

  private DraftWriter(Draft draft) {
    this.draft = draft;
  }

  static String text(Draft draft) {
    DraftWriter writer = new DraftWriter(draft);
    writer.settings();
    writer.section("nodes", table -> !table.isEdgeList, writer::node);
    writer.section("edges", table -> table.isEdgeList, writer::edges);
    return writer.out + "\n" + ExampleTask.text(draft);
  }

  private void comment(String indent, String text) {
    out.append(YamlText.comment(indent, text));
  }

  private void line(String indent, String key, String yaml) {
    out.append(indent).append(key).append(": ").append(yaml).append('\n');
  }

  private void settings() {
    comment(
        "",
        "Written by graphfeed init. Check each guess, and then give this file to graphfeed preprocess.");
    comment(
        "",
        "Every seed sees all rows of a table with no time, and each row as it is stored now. So exclude any column that is updated later: features: {auto: {exclude: [COLUMN]}}");
    if (!draft.ignored.isEmpty()) {
      comment("", "Not taken for tables: " + String.join(", ", draft.ignored));
    }
    draft.warnings.forEach(warning -> comment("", "Warning: " + warning));
    if (draft.name != null) {
      line("", "name", YamlText.scalar(draft.name));
    }
    if (!draft.split.isEmpty() && draft.tables.stream().anyMatch(DraftTable::isTimed)) {
      comment("", "As in RelBench, the graph has no row after the start of the test period.");
      line("", "cut_at", YamlText.scalar(draft.split.get(1)));
    }
    if (draft.timeUnit != null) {
      comment("", "Guess: only this unit puts the integer times near the present.");
      line("", "time_unit", draft.timeUnit.name().toLowerCase(Locale.ROOT));
    }
    if (draft.rejectsRows) {
      comment(
          "", "Rows with no time go to the dataset's reject file, as any other bad row then does.");
      line("", "bad_rows", "reject");
    }
    if (!draft.defaults.isEmpty()) {
      out.append("defaults:\n");
      draft.defaults.forEach((key, value) -> line("  ", key, value));
    }
  }

  private void section(String name, Predicate<DraftTable> which, Consumer<DraftTable> entry) {
    if (draft.tables.stream().anyMatch(which)) {
      out.append('\n').append(name).append(':');
      for (DraftTable table : draft.tables.stream().filter(which).toList()) {
        out.append('\n');
        entry.accept(table);
      }
    }
  }

  private void edges(DraftTable table) {
    DraftTable.Link source = table.links.get(0);
    DraftTable.Link destination = table.links.get(1);
    String type = source.parent().type + ":" + table.type + ":" + destination.parent().type;
    start(table, type);
    comment(ENTRY, source.why());
    line(ENTRY, "src", YamlText.oneOrMany(spelt(table, source.columns())));
    comment(ENTRY, destination.why());
    line(ENTRY, "dst", YamlText.oneOrMany(spelt(table, destination.columns())));
  }

  private void start(DraftTable table, String type) {
    line("  - ", "type", YamlText.scalar(type));
    table.location.forEach((key, value) -> line(ENTRY, key, value));
    Stream<String> ids =
        table.isEdgeList
            ? table.links.stream().flatMap(l -> l.columns().stream())
            : table.key.stream();
    if (table.source instanceof CsvSource && ids.anyMatch(id -> table.facts(id).wholeFloats)) {
      line(ENTRY, "float_ids", "true");
    }
  }

  private void node(DraftTable table) {
    if (table.source == null) {
      comment("  ", "It has no table, so its nodes are the values that other tables name.");
      line("  - ", "type", YamlText.scalar(table.type));
      return;
    }
    start(table, table.type);
    markers(table);
    boolean unfound = table.key.isEmpty() && draft.guessesKeys;
    comment(ENTRY, unfound ? "No key was found, so each row is a node." : table.whyKey);
    line(ENTRY, "id", YamlText.oneOrMany(spelt(table, table.key)));
    if (!table.links.isEmpty()) {
      out.append(ENTRY).append("references:\n");
    }
    for (DraftTable.Link link : table.links) {
      comment(ENTRY + "  ", link.why());
      line(ENTRY + "  ", reference(table, link), YamlText.scalar(link.parent().type));
    }
    if (table.dropsRows()
        || table.links.stream().anyMatch(l -> l.dangling() > 0 || l.parent().dropsRows())) {
      line(ENTRY, "missing_nodes", "drop");
    }
    if (table.isTimed()) {
      comment(ENTRY, table.whyTime);
      if (table.timeFrom == null) {
        line(ENTRY, "time", YamlText.oneOrMany(spelt(table, table.time)));
      } else {
        line(ENTRY, "time_from", reference(table, table.timeFrom));
      }
    }
    table.notes.forEach(note -> comment(ENTRY, note));
    line(ENTRY, "features", "auto");
  }

  /** The words for a missing value, in the columns where the job would take them for values. */
  private void markers(DraftTable table) {
    boolean dumped =
        table.source instanceof CsvSource
            && table.facts.values().stream()
                .anyMatch(f -> f.markers.containsKey(ColumnFacts.DUMP_NULL));
    if (dumped) {
      line(ENTRY, "'null'", YamlText.scalar(ColumnFacts.DUMP_NULL));
    }
    Map<String, Set<String>> markers = new LinkedHashMap<>();
    BiConsumer<List<String>, Set<String>> add =
        (columns, values) -> {
          for (int at = 0; at < columns.size(); at++) {
            Set<String> own = new TreeSet<>(table.facts(columns.get(at)).markers.keySet());
            own.removeIf(m -> values.contains(m) || (dumped && m.equals(ColumnFacts.DUMP_NULL)));
            if (!own.isEmpty() && !table.key.contains(columns.get(at))) {
              markers.put(spelt(table, columns).get(at), own);
            }
          }
        };
    add.accept(table.time, Set.of());
    for (DraftTable.Link link : table.links) {
      DraftTable parent = link.parent();
      add.accept(
          link.columns(),
          parent.key.stream()
              .flatMap(c -> parent.facts(c).markers.keySet().stream())
              .collect(Collectors.toSet()));
    }
    if (!markers.isEmpty()) {
      comment(ENTRY, "Guess: these words mean that the value is missing.");
      out.append(ENTRY).append("null_in:\n");
      markers.forEach(
          (column, own) ->
              line(ENTRY + "  ", YamlText.scalar(column), YamlText.oneOrMany(List.copyOf(own))));
    }
  }

  private static String reference(DraftTable table, DraftTable.Link link) {
    return YamlText.scalar(String.join(",", spelt(table, link.columns())));
  }

  /** By position, where a name would be split at a comma or could not be part of an edge type's. */
  private static List<String> spelt(DraftTable table, List<String> columns) {
    return columns.stream()
        .map(
            name ->
                name.contains(":")
                        || (columns.size() > 1
                            && (name.contains(",") || !name.equals(name.strip())))
                    ? Integer.toString(table.position(name))
                    : name)
        .toList();
  }
}
