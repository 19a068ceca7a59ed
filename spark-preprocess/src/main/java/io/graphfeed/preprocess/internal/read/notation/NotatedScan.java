package io.graphfeed.preprocess.internal.read.notation;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * Scans a table, and once more if its rows together show that a task assumed the wrong reading.
 *
 * @param parts for each field, those that {@code table} has in its place
 */
public record NotatedScan(
    TableSource.Selected table, List<Field> fields, List<List<Field>> parts, Notation notation)
    implements TableSource.Selected {
  private record Outcome<R>(R result, List<NotationClues> clues) implements Serializable {}

  @Override
  public <R> List<R> scan(JobContext run, TableSource.Scanner<R> scanner) {
    int earlierRejects = run.rejects().size();
    List<Outcome<R>> outcomes = pass(run, scanner, noClues(fields.size()));
    List<NotationClues> all = noClues(fields.size());
    for (int f = 0; f < fields.size(); f++) {
      NotationClues clues = all.get(f);
      for (Outcome<R> outcome : outcomes) {
        clues.addAll(outcome.clues.get(f));
      }
      String columns = FieldSplitter.describe(fields.get(f));
      clues.requireOneReading(columns);
      String conclusion = clues.conclusion();
      if (conclusion != null) {
        run.note(columns + ": " + conclusion);
      }
    }
    if (all.stream().anyMatch(NotationClues::contradictAssumptions)) {
      run.rejects().subList(earlierRejects, run.rejects().size()).clear();
      outcomes = pass(run, scanner, all);
    }
    return outcomes.stream().map(Outcome::result).toList();
  }

  private <R> List<Outcome<R>> pass(
      JobContext run, TableSource.Scanner<R> scanner, List<NotationClues> known) {
    List<List<Field>> chosen = parts;
    Notation given = notation;
    return table.scan(
        run,
        rows -> {
          List<NotationClues> found = noClues(known.size());
          R result = scanner.scan(new NotatedRows(rows, chosen, given, known, found));
          return new Outcome<>(result, found);
        });
  }

  private static List<NotationClues> noClues(int count) {
    return Stream.generate(NotationClues::new).limit(count).toList();
  }
}
