package io.graphfeed.preprocess.internal.draft;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.read.SourceColumn;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Proposes when each table's rows came to be, from a column or from a row that they reference. */
final class TimeGuesses {
  // Integers count from 1970 if that puts them between 1980 and 2100.
  private static final long EARLIEST_SECOND = 315_532_800L;
  private static final long LATEST_SECOND = 4_102_444_800L;

  private TimeGuesses() {}

  /** Whether a column is worth a scan for times, where no other reason asks for one. */
  static boolean mayBeTime(DraftTable table, String column) {
    return table.values(column) == SourceColumn.Values.TIME
        || NameClues.isTime(column)
        || NameClues.isStart(column);
  }

  static void propose(Draft draft) {
    if (draft.guessesTimes) {
      draft.tables.forEach(table -> fromColumn(draft, table));
      // One step at a time, so that a table takes its time from the nearest that has one.
      Map<DraftTable, DraftTable.Link> step = new LinkedHashMap<>();
      do {
        step.clear();
        draft.tables.forEach(table -> lender(table).ifPresent(link -> step.put(table, link)));
        step.forEach((table, link) -> borrow(draft, table, link));
      } while (!step.isEmpty());
    }
    draft.tables.forEach(table -> check(draft, table));
  }

  private static @Nullable TimeUnit unitOf(ColumnFacts facts) {
    return Stream.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS)
        .filter(unit -> facts.isNumber())
        .filter(unit -> unit.toSeconds((long) facts.least) >= EARLIEST_SECOND)
        .filter(unit -> unit.toSeconds((long) facts.greatest) <= LATEST_SECOND)
        .findFirst()
        .orElse(null);
  }

  private static void fromColumn(Draft draft, DraftTable table) {
    List<String> candidates =
        table.names().stream()
            .filter(
                name ->
                    table.facts(name).isDate()
                        || (mayBeTime(table, name) && unitOf(table.facts(name)) != null))
            .sorted(Comparator.comparing(name -> !NameClues.isStart(name)))
            .toList();
    List<String> refused = new ArrayList<>();
    for (String column : candidates) {
      String objection = objection(draft, table, column);
      if (objection == null) {
        take(draft, table, column);
        return;
      }
      refused.add(column + " " + objection);
    }
    if (!refused.isEmpty()) {
      table.notes.add("Not taken as the time: " + String.join("; ", refused) + ".");
    }
  }

  private static @Nullable String objection(Draft draft, DraftTable table, String column) {
    ColumnFacts facts = table.facts(column);
    if (NameClues.isOtherTime(column)) {
      return "is not named like the start of a row";
    }
    if (facts.missing() > Draft.TOLERANCE * table.rows) {
      return "is missing in " + Draft.count(facts.missing(), "row");
    }
    if (facts.least == facts.greatest && facts.present > 1 && draft.isReferenced(table)) {
      return "is the same in all rows, as the time of an import is";
    }
    return facts.isNumber() && draft.timeUnit != null && draft.timeUnit != unitOf(facts)
        ? "counts another unit than the job's time_unit"
        : null;
  }

  private static void take(Draft draft, DraftTable table, String column) {
    ColumnFacts facts = table.facts(column);
    if (facts.isNumber()) {
      draft.timeUnit = unitOf(facts);
    }
    Stream<String> clock =
        table.names().stream()
            .filter(name -> facts.isDateAlone() && table.facts(name).isTimeOfDay())
            .filter(name -> NameClues.isClockOf(name, /* date= */ column));
    table.time = Stream.concat(Stream.of(column), clock.limit(1)).toList();
    table.whyTime =
        "Guess: %s holds times from %s to %s."
            .formatted(column, day(draft, facts, facts.least), day(draft, facts, facts.greatest));
  }

  /** The day of one of the column's values. */
  static LocalDate day(Draft draft, ColumnFacts facts, double value) {
    TimeUnit unit = facts.isDate() ? TimeUnit.MICROSECONDS : requireNonNull(draft.timeUnit);
    return LocalDate.ofInstant(Instant.ofEpochSecond(unit.toSeconds((long) value)), ZoneOffset.UTC);
  }

  /** Of several parents, the largest is likeliest to be the event that a row belongs to. */
  private static Optional<DraftTable.Link> lender(DraftTable table) {
    return table.links.stream()
        .filter(link -> !table.isTimed() && !table.isEdgeList && link.parent().isTimed())
        .filter(link -> link.rows() - link.dangling() >= (1 - Draft.TOLERANCE) * table.rows)
        .max(Comparator.comparingLong(link -> link.parent().rows));
  }

  private static void borrow(Draft draft, DraftTable table, DraftTable.Link link) {
    table.timeFrom = link;
    table.whyTime =
        "Guess: a row is as old as its row of %s. If it is known only later, add a time_offset."
            .formatted(link.parent().type);
    if (table.dropsRows()) {
      draft.warnings.add(
          "the job drops %s of %s with no row of %s to take a time from"
              .formatted(
                  Draft.count(table.rows - link.rows() + link.dangling(), "row"),
                  table.type,
                  link.parent().type));
    }
  }

  private static Stream<String> signsOfTime(DraftTable table) {
    return Stream.concat(
        table.names().stream()
            .filter(name -> NameClues.isTime(name) && !NameClues.isOtherTime(name))
            .filter(name -> table.facts(name).missing() > 0 || !table.facts(name).isDate())
            .map(name -> name + " is named like one, but has gaps or values that are no dates"),
        table.links.stream()
            .filter(link -> link.parent().isTimed())
            .map(link -> "it references " + link.parent().type + ", which has one"));
  }

  private static void check(Draft draft, DraftTable table) {
    if (table.time.isEmpty()) {
      if (draft.guessesTimes && !table.isTimed()) {
        signsOfTime(table)
            .findFirst()
            .ifPresent(
                sign ->
                    draft.warnings.add(
                        "%s has no time, and %s; without one, seeds see its future rows"
                            .formatted(table.type, sign)));
      }
      return;
    }
    ColumnFacts facts = table.timeFacts();
    String column = table.time.get(0) + " of " + table.type;
    if (facts.missing() > 0) {
      draft.rejectsRows = true;
      draft.warnings.add(
          "%s is missing in %s, which the job rejects"
              .formatted(column, Draft.count(facts.missing(), "row")));
    }
    if (facts.isDayInDoubt()) {
      draft.warnings.add(
          column + " could have the day or the month first; add a time_format, such as d/M/yyyy");
    }
  }
}
