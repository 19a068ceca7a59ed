package io.graphfeed.preprocess.internal.draft;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns references into links: the declared ones, and those that names and values suggest. */
final class LinkGuesses {
  /** Why columns may reference a table, strongest first. */
  private enum Clue {
    TABLE_NAME("Guess: it is named after the table"),
    KEY_NAME("Guess: it is named like the key"),
    OWN_TABLE("Guess: such a name often means a row of the same table"),
    END("Guess: it is named like the end of an edge"),
    VALUES("Guess from the values alone");

    private final String reason;

    Clue(String reason) {
      this.reason = reason;
    }
  }

  private record Candidate(Survey.Pair pair, Clue clue, Survey.Finding finding) {
    DraftTable parent() {
      return pair.parent().table();
    }

    boolean holds() {
      boolean named = clue.compareTo(Clue.KEY_NAME) <= 0;
      return finding.rows() == 0
          ? named && pair.child().names().stream().allMatch(NameClues::isId)
          : finding.against() <= (clue == Clue.VALUES ? 0 : Draft.TOLERANCE * finding.rows());
    }
  }

  private LinkGuesses() {}

  /** Not every database enforces its keys. */
  static void checkDeclared(Draft draft, Survey survey) {
    List<Survey.Pair> pairs = new ArrayList<>();
    for (DraftTable table : draft.tables) {
      table.declared.forEach(
          (columns, parent) -> {
            if (!draft.tables.contains(parent) || parent.key.isEmpty()) {
              draft.warnings.add(
                  "the reference from %s to %s is left out, since that table is left out or has no key"
                      .formatted(table.type, parent.type));
            } else {
              pairs.add(new Survey.Pair(table.columns(columns), parent.keyColumns()));
            }
          });
    }
    // A key that references itself would be asked for its repeats, and says nothing.
    pairs.removeIf(pair -> pair.child().equals(pair.parent()));
    Map<Survey.Pair, Survey.Finding> findings = survey.check(pairs);
    pairs.forEach(pair -> link(draft, pair, "Declared", requireNonNull(findings.get(pair))));
  }

  static void propose(Draft draft, Survey survey) {
    Map<Survey.Pair, Clue> clues = new LinkedHashMap<>();
    draft.tables.forEach(table -> collect(table, draft, clues));
    Map<Survey.Pair, Survey.Finding> findings = survey.check(List.copyOf(clues.keySet()));
    Map<DraftTable.Columns, List<Candidate>> candidates = new LinkedHashMap<>();
    clues.forEach(
        (pair, clue) ->
            candidates
                .computeIfAbsent(pair.child(), child -> new ArrayList<>())
                .add(new Candidate(pair, clue, requireNonNull(findings.get(pair)))));
    candidates.forEach((child, own) -> choose(draft, child, own));
    List.copyOf(draft.tables).forEach(table -> implyEnds(draft, table));
  }

  private static List<String> usable(DraftTable table) {
    return table.names().stream().filter(name -> table.facts(name).suitsKeys()).toList();
  }

  private static void collect(DraftTable table, Draft draft, Map<Survey.Pair, Clue> clues) {
    List<String> usable = usable(table);
    List<List<String>> ends = NameClues.ends(usable);
    for (String column : usable) {
      DraftTable.Columns child = table.columns(List.of(column));
      Map<Survey.Pair, Clue> own = new LinkedHashMap<>();
      for (DraftTable parent : draft.tables) {
        Clue clue = parent.key.size() == 1 ? clueOf(table, column, parent) : null;
        if (clue != null) {
          own.put(new Survey.Pair(child, parent.keyColumns()), clue);
        }
      }
      boolean isEnd = ends.contains(child.names());
      if (own.isEmpty() && (isEnd || NameClues.isId(column)) && !child.equals(table.keyColumns())) {
        draft.tables.stream()
            .filter(parent -> parent.key.size() == 1 && !(isEnd && parent == table))
            .map(parent -> new Survey.Pair(child, parent.keyColumns()))
            .forEach(pair -> own.put(pair, isEnd ? Clue.END : Clue.VALUES));
      }
      clues.putAll(own);
    }
    for (DraftTable parent : draft.tables) {
      if (parent.key.size() > 1) {
        // Of two tables with the same key, the smaller references the larger.
        NameClues.spelling(parent.key, usable).stream()
            .filter(columns -> !columns.equals(table.key) || table.rows < parent.rows)
            .map(columns -> new Survey.Pair(table.columns(columns), parent.keyColumns()))
            .forEach(pair -> clues.put(pair, Clue.KEY_NAME));
      }
    }
  }

  private static @Nullable Clue clueOf(DraftTable table, String column, DraftTable parent) {
    boolean isKey = table.key.equals(List.of(column));
    if (parent == table && (isKey || !NameClues.isId(column))) {
      return null;
    }
    if (NameClues.namesTable(column, parent.type)
        && !(isKey && NameClues.isOwnKey(column, table.type))) {
      return Clue.TABLE_NAME;
    }
    if (!isKey && NameClues.namesKey(column, parent.key.get(0))) {
      return Clue.KEY_NAME;
    }
    return parent == table && NameClues.namesOwnTable(column) ? Clue.OWN_TABLE : null;
  }

  private static void choose(Draft draft, DraftTable.Columns child, List<Candidate> all) {
    // The longest name is the closest, as order_item is to order_item_id.
    List<Candidate> ranked =
        all.stream()
            .sorted(
                Comparator.comparing(Candidate::clue)
                    .thenComparing(candidate -> candidate.finding.against())
                    .thenComparing(c -> c.clue == Clue.TABLE_NAME ? -c.parent().type.length() : 0))
            .toList();
    List<Candidate> holding = ranked.stream().filter(Candidate::holds).toList();
    Candidate best = (holding.isEmpty() ? ranked : holding).get(0);
    DraftTable table = child.table();
    String column = child.names().get(0);
    String fitting = holding.stream().map(c -> c.parent().type).collect(Collectors.joining(", "));
    if (holding.isEmpty()) {
      if (best.clue != Clue.VALUES && (NameClues.isId(column) || child.names().size() > 1)) {
        table.notes.add(
            "%s is no reference to %s, which lacks its value in %s of %s%s."
                .formatted(
                    child,
                    best.parent().type,
                    best.finding.against(),
                    Draft.count(best.finding.rows(), "row"),
                    best.finding.such()));
      }
    } else if (best.clue == Clue.VALUES && (holding.size() > 1 || table.facts(column).isNumber())) {
      // Small integers are among the ids of nearly any table.
      table.notes.add(
          "%s may be a reference. No name says so, but its values are all keys of: %s."
              .formatted(child, fitting));
    } else {
      link(draft, best.pair, best.clue.reason, best.finding);
      if (holding.size() > 1 && holding.get(1).clue == best.clue) {
        table.notes.add("%s fits each of these tables: %s.".formatted(child, fitting));
      }
    }
  }

  private static void link(Draft draft, Survey.Pair pair, String reason, Survey.Finding found) {
    DraftTable table = pair.child().table();
    DraftTable parent = pair.parent().table();
    // The survey took a word such as NA for a gap, but here the parent has it as a key.
    Map<String, Long> words = new HashMap<>(table.facts(pair.child().names().get(0)).markers);
    words.keySet().retainAll(parent.facts(parent.key.get(0)).markers.keySet());
    long more = parent.key.size() > 1 ? 0 : words.values().stream().mapToLong(n -> n).sum();
    Survey.Finding finding = found.plus(new Survey.Finding(more, 0, null));
    String evidence =
        finding.rows() == 0
            ? "it is always empty, so no value confirms it"
            : "%s has its value in all %s that have one"
                .formatted(parent.type, Draft.count(finding.rows(), "row"));
    if (finding.against() > 0) {
      evidence =
          "%s lacks its value in %s of %s%s"
              .formatted(
                  parent.type,
                  finding.against(),
                  Draft.count(finding.rows(), "row"),
                  finding.such());
      draft.warnings.add(
          "%s of %s: %s; the job drops those edges".formatted(pair.child(), table.type, evidence));
    }
    table.links.add(
        new DraftTable.Link(
            pair.child().names(),
            parent,
            finding.rows(),
            finding.against(),
            reason + "; " + evidence + "."));
  }

  /** A table that is tied to no other may still join things that have no table. */
  private static void implyEnds(Draft draft, DraftTable table) {
    List<List<String>> ends = NameClues.ends(usable(table));
    if (ends.isEmpty()) {
      return;
    }
    if (table.links.isEmpty() && !draft.isReferenced(table)) {
      String thing = NameClues.thingAt(ends.get(0));
      DraftTable implied =
          draft.tables.stream()
              .filter(t -> t.source == null && t.type.equals(thing))
              .findFirst()
              .orElseGet(() -> draft.add(thing, null, List.of()));
      String why = Clue.END.reason + ", and no table has such keys.";
      for (List<String> end : ends) {
        long missing = end.stream().mapToLong(name -> table.facts(name).missing()).sum();
        table.links.add(new DraftTable.Link(end, implied, table.rows - missing, 0, why));
      }
    }
    // Any other column would be lost, since only nodes have automatic features.
    table.isEdgeList =
        table.columns.size() == 2 * ends.get(0).size()
            && table.links.size() == 2
            && table.links.stream()
                .allMatch(l -> ends.contains(l.columns()) && l.rows() - l.dangling() == table.rows);
    if (table.isEdgeList) {
      table.links.sort(Comparator.comparing(link -> ends.indexOf(link.columns())));
    }
  }
}
