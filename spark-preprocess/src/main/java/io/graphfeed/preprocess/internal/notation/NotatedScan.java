package io.graphfeed.preprocess.internal.notation;

import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.Source;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Scans a table, and once more if its rows together show that a task assumed the wrong reading.
 *
 * @param parts for each field, those that {@code table} has in its place
 */
public record NotatedScan(
    Source.Selected table, List<Field> fields, List<List<Field>> parts, Notation notation)
    implements Source.Selected {
  private record Outcome<R>(R result, List<Clues> clues) implements Serializable {}

  @Override
  public <R> List<R> scan(Run run, Source.Scanner<R> scanner) {
    Runnable forgetRejects = run.rejects().savepoint();
    List<Outcome<R>> outcomes = pass(run, scanner, noClues(fields.size()));
    List<Clues> all = noClues(fields.size());
    for (int f = 0; f < fields.size(); f++) {
      Clues clues = all.get(f);
      for (Outcome<R> outcome : outcomes) {
        clues.addAll(outcome.clues.get(f));
      }
      String columns = FieldParts.describe(fields.get(f));
      clues.requireOneReading(columns);
      String conclusion = clues.conclusion();
      if (conclusion != null) {
        run.note(columns + ": " + conclusion);
      }
    }
    if (all.stream().anyMatch(Clues::contradictAssumptions)) {
      forgetRejects.run();
      outcomes = pass(run, scanner, all);
    }
    return outcomes.stream().map(Outcome::result).toList();
  }

  private <R> List<Outcome<R>> pass(Run run, Source.Scanner<R> scanner, List<Clues> known) {
    List<List<Field>> chosen = parts;
    Notation given = notation;
    return table.scan(
        run,
        rows -> {
          List<Clues> found = noClues(known.size());
          R result = scanner.scan(new NotatedRows(rows, chosen, given, known, found));
          return new Outcome<>(result, found);
        });
  }

  private static List<Clues> noClues(int count) {
    return Stream.generate(Clues::new).limit(count).toList();
  }
}
