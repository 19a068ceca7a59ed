package io.graphfeed.preprocess.internal.draft;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Proposes a key for each table that declares none. */
final class KeyGuesses {
  private static final int MOST_PARTS = 3;

  private KeyGuesses() {}

  /** The single columns whose name or place suggests the key, best first. */
  static List<List<String>> singles(DraftTable table) {
    return Stream.concat(
            table.names().stream().filter(name -> NameClues.isOwnKey(name, table.type)),
            leading(table).stream().limit(1))
        .distinct()
        .map(List::of)
        .toList();
  }

  private static List<String> leading(DraftTable table) {
    List<String> ends = NameClues.ends(table.names()).stream().flatMap(List::stream).toList();
    return table.names().stream().limit(MOST_PARTS).takeWhile(n -> !ends.contains(n)).toList();
  }

  static void propose(Draft draft, Survey survey) {
    choose(
        draft, survey, table -> singles(table).stream().filter(key -> !isHalf(table, key, draft)));
    choose(draft, survey, table -> composites(table, draft));
  }

  /** The first column of a table that joins two others can be unique by chance. */
  private static boolean isHalf(DraftTable table, List<String> key, Draft draft) {
    List<String> two = leading(table).stream().limit(2).toList();
    return two.size() == 2
        && two.get(0).equals(key.get(0))
        && two.stream().allMatch(column -> namesAnother(table, column, draft));
  }

  private static boolean namesAnother(DraftTable table, String column, Draft draft) {
    return !NameClues.isOwnKey(column, table.type)
        && draft.tables.stream().anyMatch(t -> t != table && NameClues.namesTable(column, t.type));
  }

  /** A key is no feature, so columns that could be features count only if they are repeated. */
  private static Stream<List<String>> composites(DraftTable table, Draft draft) {
    List<String> leading = leading(table);
    return IntStream.rangeClosed(2, leading.size())
        .mapToObj(parts -> leading.subList(0, parts))
        .filter(
            key ->
                key.stream().allMatch(c -> NameClues.isKeyPart(c) || namesAnother(table, c, draft))
                    || draft.tables.stream()
                        .anyMatch(
                            t -> t != table && !NameClues.spelling(key, t.names()).isEmpty()));
  }

  private static void choose(
      Draft draft, Survey survey, Function<DraftTable, Stream<List<String>>> candidates) {
    List<DraftTable.Columns> keys =
        draft.tables.stream()
            .filter(table -> table.key.isEmpty())
            .flatMap(table -> candidates.apply(table).map(table::columns))
            .filter(key -> key.names().stream().allMatch(c -> key.table().facts(c).suitsKeys()))
            .toList();
    Map<DraftTable.Columns, Survey.Finding> repeats = survey.repeats(keys);
    for (DraftTable.Columns key : keys) {
      if (key.table().key.isEmpty()) {
        judge(draft, key, requireNonNull(repeats.get(key)));
      }
    }
  }

  private static void judge(Draft draft, DraftTable.Columns key, Survey.Finding repeats) {
    DraftTable table = key.table();
    boolean single = key.names().size() == 1;
    boolean named = single && NameClues.isOwnKey(key.names().get(0), table.type);
    boolean complete =
        single ? table.facts(key.names().get(0)).isComplete() : repeats.rows() == table.rows;
    if (complete && repeats.against() == 0) {
      table.key = key.names();
      table.whyKey =
          "Guess: %s, and no value is missing or repeated in %s."
              .formatted(
                  named ? "its name fits" : single ? "it comes first" : "they come first",
                  Draft.count(table.rows, "row"));
    } else if (named && NameClues.isId(key.names().get(0))) {
      draft.warnings.add(
          "%s is not the key of %s: it is missing in %s and a repeat in %s%s"
              .formatted(
                  key,
                  table.type,
                  Draft.count(table.rows - repeats.rows(), "row"),
                  Draft.count(repeats.against(), "row"),
                  repeats.such()));
    }
  }
}
