package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskTablesTest {
  private static final String GRAPH =
      """
      nodes:
        - {type: user, path: users.csv, time: since, features: [{name: age, transform: standardize}]}
        - {type: item}
      edges:
        - {type: "user:buys:item", path: orders.csv, src: user, dst: item, time: t}
        - {type: "user:likes:item", path: orders.csv, src: user, dst: item}
      """;

  @TempDir Path temp;
  private int runs;

  @BeforeEach
  void writeGraph() throws IOException {
    write("users.csv", "id,since,age\n1,0,20\n2,5,40\n3,35,90\n");
    write("orders.csv", "user,item,t\n1,a,10\n1,b,25\n2,a,15\n3,c,36\n");
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(temp.resolve(name), text);
  }

  private Preprocess job(String text) {
    return JobFile.parse(Fixtures.spark(), text, temp.toString());
  }

  private Readback run(String text) {
    return new Readback(job(text).writeTo(temp.resolve("out" + runs++)));
  }

  private static List<List<String>> seeds(Readback stored, String task, String type) {
    return Stream.of(Split.values()).map(split -> stored.seeds(task, split, type)).toList();
  }

  private static Optional<List<String>> negatives(Readback stored, String task, Split split) {
    return stored.data.task(task).sets().get(split).negatives().map(Readback::rows);
  }

  @Test
  void tablesGiveSeedsWithTimesAndNegatives() throws IOException {
    write("train.csv", "user,t,y\n2,20,1\n1,20,0\n1,10,\n");
    write("test.csv", "user,t,y\n1,30,1\n3,40,0\n");
    write("kinds.csv", "user,kind\n3,b\n1,a\n2,b\n");
    write("next.csv", "user,item,t,not\n2,b,30,\"['c', 'a']\"\n1,c,30,a b\n");
    Readback stored =
        run(
            GRAPH
                + """
                tasks:
                  - {name: churn, kind: classification, type: user, id: user, time: t, label: y,
                     tables: {train: train.csv, test: test.csv}}
                  - {name: kind, kind: classification, type: user, path: kinds.csv, id: user,
                     label: kind, split: {time: [36, 40]}}
                  - {name: next, kind: link_prediction, type: "user:wants:item", src: user,
                     dst: item, time: t,
                     tables: {train: orders.csv, validation: {path: next.csv, negatives: not}}}
                """);

    assertThat(seeds(stored, "churn", "user"))
        .containsExactly(List.of("1=0@20", "2=1@20"), List.of(), List.of("1=1@30", "3=0@40"));
    assertThat(stored.data.task("churn").hasTimes()).isTrue();
    assertThat(stored.seeds("kind", Split.TRAIN, "user"))
        .containsExactly("1=0@0", "2=1@5", "3=1@35");
    assertThat(stored.feature("user", "age"))
        .as("fitted on the users from before the first test seed")
        .containsExactly("-1", "1", "6");
    assertThat(stored.data.edgeTypes()).containsEntry("user:wants:item", 0L);
    assertThat(stored.seeds("next", Split.VALIDATION, "user:wants:item"))
        .containsExactly("1>c@30", "2>b@30");
    assertThat(negatives(stored, "next", Split.VALIDATION)).contains(List.of("0,1", "2,0"));
    assertThat(negatives(stored, "next", Split.TRAIN)).isEmpty();
  }

  @Test
  void aWindowSeesTheRowsAfterTheCutAndNoLabelBecomesAFeature() throws IOException {
    write(
        "shops.csv",
        "town,no,opened,size,grade\nA,1,2024-01-01,3,5\nA,2,2024-01-05,4,6\nB,1,2024-01-12,5,7\n");
    write(
        "sales.csv",
        """
        town,no,day,code
        A,1,2024-01-02,01
        A,1,2024-01-06,1
        A,2,2024-01-09,01
        A,1,2024-01-11,01
        B,1,2024-01-13,01
        A,2,2024-01-14,1
        """);
    Readback stored =
        run(
            """
            time_unit: days
            cut_at: 2024-01-10
            split: {time: [2024-01-06, 2024-01-10]}
            nodes:
              - {type: shop, path: shops.csv, id: [town, no], time: opened, features: auto}
              - {type: sale, path: sales.csv, id: [], references: {'town,no': shop}, time: day}
            tasks:
              - {name: coded, kind: classification, type: shop, from: sale, window: 4d, label: any(code = '01')}
              - {name: grade, kind: regression, type: shop, path: shops.csv, id: [town, no], label: grade, missing_nodes: drop}
            """);

    // The first day of 2024 is day 19723.
    assertThat(seeds(stored, "coded", "shop"))
        .containsExactly(
            List.of("A,1=0@19724"),
            List.of("A,1=0@19728", "A,2=1@19728"),
            List.of("A,1=1@19732", "A,2=0@19732"));
    assertThat(stored.data.nodeTypes()).containsEntry("sale", 3L);
    assertThat(stored.seeds("grade", Split.TRAIN, "shop"))
        .containsExactly("A,1=5@19723", "A,2=6@19727");
    assertThat(stored.data.manifest().features().toString()).contains("grade", "it is a label");
  }

  @Test
  void anEdgeTableWithNegativesStillHoldsItsEdgesOut() throws IOException {
    write("e.csv", "src,dst,neg,set\n1,2,3 4,train\n2,3,1 4,train\n3,4,1 2,test\n");
    Readback stored =
        run(
            """
            edges:
              - {type: "n:e:n", path: e.csv,
                 tasks: [{name: lp, kind: link_prediction, negatives: neg, split: {column: set}}]}
            """);

    assertThat(stored.edges("n:e:n")).containsExactly("1>2", "2>3");
    assertThat(seeds(stored, "lp", "n:e:n"))
        .containsExactly(List.of("1>2", "2>3"), List.of(), List.of("3>4"));
    assertThat(negatives(stored, "lp", Split.TRAIN)).contains(List.of("2,3", "0,3"));
    assertThat(negatives(stored, "lp", Split.TEST)).contains(List.of("0,1"));
  }

  @Test
  void rowsWhoseNodesDoNotExistAreBadRows() throws IOException {
    write("y.csv", "user,t,y\n1,20,0\n3,20,1\n9,20,1\n8,21,1\n3,35,1\n");
    String job =
        GRAPH
            + "tasks: [{name: y, kind: regression, type: user, path: y.csv, id: user, time: t, label: y, split: [1, 0, 0]}]\n";

    Tables.assertBad(
        () -> run(job),
        "y.csv",
        "2 rows whose id in column 'user' is not in",
        "such as '8', '9'",
        "does not exist yet, such as '3' at 20 (it exists from 35)");
    Readback kept = run(job + "bad_rows: reject");
    assertThat(kept.seeds("y", Split.TRAIN, "user")).containsExactly("1=0@20", "3=1@35");
    assertThat(kept.data.manifest().rejectedRows()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          kind: seeds, type: usr, path: orders.csv | no such node type
          kind: seeds, type: item, path: orders.csv, id: item, split: {time: [1, 2]} | needs a time column
          kind: seeds, type: user, id: user, time: t, tables: {train: orders.csv, test: orders.csv} | the id '1' in both train and test
          kind: link_prediction, type: 'user:likes:item', path: orders.csv, time: t, split: {time: [20, 30]} | 2 of its validation and test pairs are edges
          kind: link_prediction, type: 'user:buys:item', sql: 'select * from values (1, "a", 9, "b"), (2, "a", 9, "b c")', time: 2, negatives: 3, split: [1, 0, 0] | list 1 negatives and some 2
          kind: regression, type: user, path: orders.csv, time: t, label: count(*), window: 5 | needs a split by time
          kind: regression, type: user, path: orders.csv, time: t, label: median(t), window: 5, split: {time: [20, 30]} | not 'median(t)'
          kind: regression, type: user, path: orders.csv, time: t, label: count(*), window: 5d, split: {time: [20, 30]} | its window is one too
          kind: regression, type: user, path: orders.csv, time: t, label: count(*), window: 50, split: {time: [20, 30]} | has no window of 50
          """)
  void mistakesAreRefused(String entry, String message) {
    assertThatThrownBy(() -> run(GRAPH + "tasks: [{name: t, " + entry + "}]"))
        .isInstanceOf(GraphFeedException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aStrayDateMakesNoLabels() throws IOException {
    write("visits.csv", "id,t\n1,10\n1,22\n1,33\n1,900\n");
    String job =
        GRAPH
            + "tasks: [{name: n, kind: regression, type: user, path: visits.csv, time: t,"
            + " label: count(*), window: 5, split: {time: [20, 30]}}]";
    assertThatThrownBy(() -> run(job))
        .hasMessageContainingAll("only 3 of the 178 windows", "visits.csv", "since and until");
    Readback stated = run(job.replace("window: 5", "window: 5, since: 10, until: 35"));
    assertThat(stated.seeds("n", Split.TEST, "user")).isNotEmpty().allMatch(s -> s.endsWith("@30"));
  }

  @Test
  void aStoredTaskIsNeitherIgnoredNorLostNorWidened() throws IOException {
    String task =
        "tasks: [{name: y, kind: regression, type: user, path: y.csv, time: t, label: y, split: [1, 0, 0]}]";
    String out = temp.resolve("out").toString();
    write("y.csv", "id,t,y\n1,20,0\n1,30,1\n");
    job(GRAPH + task).writeTo(out);

    assertThatThrownBy(
            () ->
                job(GRAPH + task.replace("label: y", "label: [y, y]")).reuse(out).writeTo(out + 2))
        .hasMessageContaining("has 2 values, but 1 in the earlier dataset");
    write("y.csv", "id,t,y\n1,20,0\n1,31,1\n");
    Tables.assertBad(
        () ->
            job(task.replace("}]", "}, {name: z, kind: seeds, type: user, path: y.csv}]"))
                .addTo(out),
        "would be ignored");
    Tables.assertBad(() -> job(task).overwrite().addTo(out), "no value for 1 stored rows");
  }
}
