package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code features: auto} makes of each column, and how a job overrides and replays that. */
class AutoChoicesTest {
  private static final String EDGES = "edges: [{type: 'n:to:n', path: edges.csv}]\n";

  @TempDir Path temp;
  private final List<String> notes = new ArrayList<>();

  private record Case(String column, IntFunction<Object> cell, String choice) {}

  private static Case of(String column, String choice, String... cells) {
    return new Case(column, row -> cells[row % cells.length], choice);
  }

  @BeforeEach
  void writeEdges() throws IOException {
    Files.writeString(temp.resolve("edges.csv"), "src,dst\n1,2\n");
  }

  private Preprocess job(String table, String options, String more) throws IOException {
    Files.writeString(temp.resolve("n.csv"), table);
    String text = "nodes: [{type: n, path: n.csv, id: id, " + options + "}]\n" + more;
    return JobFile.parse(Fixtures.spark(4000), text, temp.toString())
        .overwrite()
        .onProgress(note -> notes.add(note.strip()));
  }

  private Readback write(String table, String options) throws IOException {
    return new Readback(job(table, options, EDGES).writeTo(temp.resolve("out")));
  }

  private Readback reuse(String table, String options, String more) throws IOException {
    return new Readback(
        job(table, options, EDGES + "reuse: out\n" + more).writeTo(temp.resolve("next")));
  }

  @Test
  void allRowsDecideWhatAColumnIs() throws IOException {
    String identifier = "left out: it looks like an identifier";
    List<Case> cases =
        List.of(
            new Case("id", row -> row, "left out: it is a key"),
            of("t", "left out: it is the time", "2020-01-01T12:00"),
            of("y", "left out: it is a label", "0", "1"),
            of("part", "left out: it holds a split", "train", "test"),
            of("own", "left out: the job already uses it", "1", "2"),
            of("secret", "left out: the job excludes it", "1", "2"),
            of("", "left out: it is the unnamed index", "1", "2"),
            of("empty", "left out: it has no value", "", "\\N", " "),
            of("same", "left out: it has one value", "7", "7.0"),
            of("word", "left out: it has one value", "a"),
            of("returned", "left out: it has times after", "2019-05-05", "2020-01-01 12:00:01"),
            of("joined", "timestamp", "2019-05-05", "2020-01-01 12:00:00"),
            of("european", "timestamp with the day first", "03/04/2019", "13/04/2019"),
            of("american", "timestamp with the month first", "03/04/2019", "04/13/2019"),
            of("either", "left out: its dates could have", "03/04/2019", "05/04/2019"),
            of("clock", "timestamp with no date", "06:00:00", "23:59"),
            of("lap", "number of seconds", "1:26.572", "59:01.5"),
            of("gaps", "number; missing values are marked", "1", "2.5", "NA", "inf", "null"),
            of("bits", "number", "0", "1"),
            of("sure", "boolean", "t", "F", "yes", "0"),
            of("money", "number with thousands", "1,234.5", "12"),
            of("euros", "number with a decimal comma", "1.234,5", "0,5"),
            of("doubt", "left out: its commas could be", "1,234", "12"),
            of("padded", "category with 2 values", "007", "12"),
            of("country", "category with 2 values", "NA", "DE"),
            of("statusId", "category with 2 values", "1", "5"),
            of("forced", "category with 2 values", "1", "5"),
            of("extras", "list with 2 values", "{a,\"b, c\"}", "{}", "['b, c']"),
            of("piped", "list with 2 values", "a|b", "b"),
            of("spaced", "vector", "1 2", "3 5"),
            new Case("stray", r -> r == 999 ? "R" : r % 9, "category with 9 values, and 1 rarer"),
            new Case("typo", r -> r == 999 ? "1O" : r, "number; 1 of its cells, such as '1O'"),
            new Case("mixed", r -> r % 9 == 0 ? "x" + r : r, "text; most values are numbers, but"),
            of("swiss", "number with thousands", "1'234", "12 000"),
            new Case("lateReal", r -> r < 999 ? "" : "0.5", "number; missing"),
            new Case("order_id", r -> r, identifier),
            new Case("token", r -> "%032x".formatted(0xABCDEFL * (r + 1)) + "f", identifier),
            new Case("essay", r -> "long ".repeat(40) + r % 2, "text"));
    String table =
        IntStream.range(-1, 1000)
            .mapToObj(
                row ->
                    cases.stream()
                        .map(c -> row < 0 ? c.column : c.cell.apply(row).toString())
                        .map(cell -> '"' + cell.replace("\"", "\"\"") + '"')
                        .collect(Collectors.joining(",")))
            .collect(Collectors.joining("\n"));
    Readback stored =
        write(
            table,
            """
            time: t, tasks: {name: a, kind: classification, label: y, split: {column: part}},
             features: [{name: own}, {auto: {exclude: SECRET,
               columns: {forced: category, piped: list, spaced: vector}}}]""");
    for (Case one : cases) {
      String line = "'" + one.column + "': " + one.choice;
      assertThat(notes)
          .as(line)
          .anyMatch(n -> one.choice.contains(" ") ? n.startsWith(line) : n.equals(line));
    }
    assertThat(Fixtures.doubles(stored.data.feature("x"))).doesNotContain(Double.NaN);
    assertThat(stored.data.categoryCounts())
        .isEqualTo(Map.of("x_categories", List.of(4L, 4L, 4L, 4L, 11L)));
  }

  @Test
  void valuesFollowTheTablesNotation() throws IOException {
    Readback stored =
        write(
            "id;a;b;c;d\n1;1.000;0:01.5;-1;1e308\n2;3.000;0:02.5;4;-1e308\n3;;;;\n",
            "thousands: ., null_in: {c: -1}, features: auto");
    assertThat(stored.feature("n", "x"))
        .startsWith("-1,0,-1,0,0,1,1,0", "1,0,1,0,0,0,-1,0", "0,1,0,1,0,1,0,1");
    assertThat(stored.data.nodeFeatures("n")).containsOnlyKeys("x");
    assertThat(write("id;a;b\n1;1.000;0,5\n2;3;1,5\n", "features: auto").feature("n", "x"))
        .containsExactly("1,-1", "-1,1");
    write("id,a\n1,03/04/19\n2,05/04/19\n", "time_format: M/d/yy, features: auto");
    assertThat(notes).contains("'a': timestamp");
    assertThat(write("id,y\n1,0\n2,1\n", "label: y, features: auto").feature("n", "x"))
        .containsOnly("1");
  }

  @Test
  void reuseReplaysTheChoicesAndRefusesWhatContradictsThem() throws IOException {
    String table = "id,a,b,c\n1,0,u,7\n2,4,u,7\n3,0,v,7\n4,4,v,7\n";
    Readback first = write(table, "features: auto");
    assertThat(reuse(table, "features: auto", "").data.manifest().features())
        .extracting(feature -> feature.transform())
        .isEqualTo(first.data.manifest().features().stream().map(f -> f.transform()).toList());
    String later = "id,d,c,b,a\n1,1,1,w,8\n2,2,2,v,\n3,3,3,,2\n4,4,4,u,0\n5,5,5,u,oops\n";
    Readback next = reuse(later, "features: auto", "bad_rows: reject");
    assertThat(next.feature("n", "x")).containsExactly("3", "0", "0", "-1");
    assertThat(next.feature("n", "x_categories")).containsExactly("2", "1", "3", "0");
    assertThat(notes).contains("'d': left out: the earlier dataset does not have it");
    assertThatThrownBy(() -> reuse(later, "features: auto", ""))
        .hasMessageContainingAll("line 6", "'oops' is not a number", "earlier dataset");
    Map.of(
            "features: {auto: {exclude: a}}", "is missing or left out",
            "label: a, features: auto", "is missing or left out",
            "features: {auto: {columns: {a: category}}}", "is a category",
            "features: {auto: {columns: {c: number}}}", "it has one value")
        .forEach(
            (options, message) ->
                assertThatThrownBy(() -> reuse(table, options, "")).hasMessageContaining(message));
  }

  @Test
  void mistakesAreNamed() {
    Map.of(
            "features: {auto: {columns: {id: number}}}", "it is a key",
            "label: a, features: {auto: {columns: {a: number}}}", "it is a label",
            "features: {auto: {exclude: aa}}", "there is no column 'aa'",
            "features: {auto: {columns: {a: numeric}}}", "is not one of",
            "features: {auto: {columns: {b: number}}}", "line 2, column 'b': 'u' is not a number",
            "features: [auto, {name: x_categories, columns: a}]", "given twice")
        .forEach(
            (options, message) ->
                assertThatThrownBy(() -> write("id,a,b\n1,0,u\n2,1,3\n", options))
                    .hasMessageContaining(message));
  }

  @Test
  void anAddedFeatureIsFittedByTheStoredTimes() throws IOException {
    write(
        "id,t\n1,1\n2,2\n3,50\n", "time: t, tasks: {name: a, kind: seeds, split: {time: [9, 60]}}");
    String features = "features: [auto, {name: b, transform: min_max}]";
    Readback added =
        new Readback(
            job("id,a,b\n1,0,0\n2,2,2\n3,8,8\n", features, "")
                .addTo(temp.resolve("out").toString()));
    assertThat(added.feature("n", "x")).containsExactly("-1", "1", "7");
    assertThat(added.feature("n", "b")).containsExactly("0", "1", "4");
    Preprocess leaking = job("id,a\n1,0\n2,2\n3,8\n", "label: a", "");
    assertThatThrownBy(() -> leaking.addTo(temp.resolve("out").toString()))
        .hasMessageContainingAll("column 'a'", "feature 'x'", "--overwrite");
  }

  @Test
  void aTaskTableKeepsItsLabelOutAndItsFutureOutOfTheFit() throws IOException {
    Files.writeString(temp.resolve("train.csv"), "id,t,y\n1,5,0\n");
    Files.writeString(temp.resolve("test.csv"), "id,t,y\n2,9,1\n");
    for (String rows :
        List.of(
            "path: n.csv, split: {time: [9, 60]}", "tables: {train: train.csv, test: test.csv}")) {
      String task =
          "tasks: [{name: a, kind: classification, type: n, id: id, time: t, label: y, %s}]";
      Preprocess job =
          job(
              "id,t,y,a\n1,1,0,0\n2,2,1,2\n3,50,1,8\n",
              "time: t, features: auto",
              EDGES + task.formatted(rows));
      assertThat(new Readback(job.writeTo(temp.resolve("out"))).feature("n", "x"))
          .containsExactly("-1", "1", "7");
    }
  }
}
