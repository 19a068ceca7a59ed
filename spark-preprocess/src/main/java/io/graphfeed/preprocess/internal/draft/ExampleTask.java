package io.graphfeed.preprocess.internal.draft;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes a window task on the draft's own tables, as a comment that the user can switch on. */
final class ExampleTask {
  private static final int LONGEST_WINDOW_DAYS = 30;
  // A table's times should span at least so many windows.
  private static final int WINDOWS = 10;

  private record Choice(DraftTable events, DraftTable entities) {}

  private ExampleTask() {}

  static String text(Draft draft) {
    Optional<Choice> best =
        draft.tables.stream()
            .filter(
                table -> table.isTimed() && (table.timeFacts().isDate() || draft.timeUnit != null))
            .filter(table -> days(draft, table.timeFacts()) >= WINDOWS)
            .flatMap(ExampleTask::choices)
            .max(
                Comparator.comparing((Choice c) -> NameClues.isCustomer(c.entities.type))
                    .thenComparing(c -> !c.entities.isTimed())
                    .thenComparingLong(c -> c.events.rows)
                    .thenComparingLong(c -> c.entities.rows));
    if (best.isEmpty()) {
      return YamlText.comment(
              "",
              "A window task needs a table with times that references another. It looks like this:")
          + task(
              "customers",
              "orders",
              30,
              draft.split.isEmpty() ? List.of("2024-01-01", "2024-07-01") : draft.split);
    }
    DraftTable events = best.get().events;
    String entities = best.get().entities.type;
    ColumnFacts times = events.timeFacts();
    LocalDate last = TimeGuesses.day(draft, times, times.greatest);
    long days = days(draft, times);
    long window = Math.min(LONGEST_WINDOW_DAYS, days / WINDOWS);
    long period = days / 5;
    List<String> split =
        draft.split.isEmpty()
            ? List.of(last.minusDays(2 * period).toString(), last.minusDays(period).toString())
            : draft.split;
    return YamlText.comment(
            "",
            "An example task: which of %s will have no row in %s in the next %s? Remove the # signs to use it."
                .formatted(entities, events.type, Draft.count(window, "day")))
        + task(entities, events.type, window, split);
  }

  private static long days(Draft draft, ColumnFacts times) {
    return times.present == 0
        ? 0
        : ChronoUnit.DAYS.between(
            TimeGuesses.day(draft, times, times.least),
            TimeGuesses.day(draft, times, times.greatest));
  }

  /** The parents that the table references in only one way. */
  private static Stream<Choice> choices(DraftTable events) {
    List<DraftTable> parents = events.links.stream().map(DraftTable.Link::parent).toList();
    return events.links.stream()
        .filter(link -> link.rows() > 0 && link.parent() != events)
        .filter(link -> Collections.frequency(parents, link.parent()) == 1)
        .map(link -> new Choice(events, link.parent()));
  }

  private static String task(String entities, String events, long window, List<String> split) {
    return """
        # split: {time: %s}  # choose where validation and test begin
        # tasks:
        #   - name: inactive
        #     kind: classification
        #     type: %s
        #     from: %s
        #     window: %sd
        #     label: count(*) = 0
        """
        .formatted(
            YamlText.oneOrMany(split), YamlText.scalar(entities), YamlText.scalar(events), window);
  }
}
