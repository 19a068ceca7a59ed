package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.ENDS;
import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static io.graphfeed.preprocess.Tables.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.internal.read.DeclaredNodes;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.RangeSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextFormatsTest {
  private static final String BANNER = "%%MatrixMarket matrix coordinate ";
  private static final List<Field> WEIGHTED =
      List.of(Field.id("row"), Field.id("column"), numbers("value"));

  @TempDir Path temp;
  private Tables tables;

  @BeforeEach
  void useSmallTasks() {
    tables = new Tables(temp, 10);
  }

  @Test
  void jsonKeepsSpellingsAndFlattensArrays() throws IOException {
    String text =
        """
        {"id": 7, "v": [[0.5, 1], [null, NaN]], "tags": ["a", 2.0], "at": "1970-01-02", "o": {"id": 1}}

        {"tags": "\\u00e9\\"", "id": "007", "at": 9007199254740993}
        {"id": 9007199254740993, "v": null, "tags": []}
        {"id": 123456789012345678901234, "v": "[1, 2]", "tags": null}
        {"id": 8.0, "v": true, "tags": "é"}
        """;
    for (TableSource source :
        List.of(tables.file("t.jsonl", text), tables.file("t", Tables.gzip(text)))) {
      assertThat(tables.read(source, Field.id("id"), numbers("v"), texts("tags"), Field.time("at")))
          .containsExactly(
              "7/0.5/1/?/NaN/a/2/86400000000us",
              "007/??/é\"/9007199254740993",
              "9007199254740993/??/?",
              "123456789012345678901234/1/2/?/?",
              "8/1/é/?");
    }
  }

  @Test
  void jsonColumnsAreCheckedBeforeTheScan() throws IOException {
    TableSource sparse =
        tables.file("s.jsonl", "{\"id\":1}\n".repeat(300) + "{\"id\":2,\"label\":\"x\"}\n");
    assertThat(sparse.select(List.of(Field.label("label")))).isNotNull();
    assertBad(() -> sparse.select(List.of(Field.label("lable"))), "did you mean 'label'");
    assertThat(tables.read(tables.file("p.jsonl", "{\"a\":1,\"b\":2}\n"), ENDS))
        .containsExactly("1/2");
    assertBad(
        () -> tables.file("o.jsonl", "{\"a\":1,\"b\":2}\n{\"b\":1,\"a\":2}").select(ENDS),
        "by name");
    assertBad(
        () -> tables.file("a.json", "[\n {\"a\": 1}\n]\n").select(ENDS), "line 1", "on each line");
  }

  @Test
  void badJsonLinesAreRejected() throws IOException {
    String good = "{\"a\":1,\"b\":2}\n";
    List<String> bad =
        List.of(
            "{\"a\":1,\"b\":",
            "[1,2]",
            "{\"a\":1,\"b\":2} 3",
            "{\"a\":1,\"a\":2,\"b\":3}",
            "{\"a\":1}",
            "{\"a\":1.5,\"b\":2}",
            "{\"a\":[1],\"b\":2}",
            "{\"a\":{},\"b\":2}",
            "{\"a\":\"\\ud800\",\"b\":2}");
    TableSource source =
        tables.file("t.jsonl", good.repeat(20) + String.join("\n", bad) + "\n" + good);
    Tables.Result result = tables.scan(source, ENDS, true);
    assertThat(result.rows()).hasSize(21);
    assertThat(result.rejectedLines()).isEqualTo(LongStream.rangeClosed(21, 29).boxed().toList());
    TableSource longest =
        tables.file("l.jsonl.gz", Tables.gzip("{\"a\":[" + "1,".repeat(1 << 20) + "1]}"));
    assertBad(() -> tables.read(longest, numbers("a")), "line 1", "1,048,576");
  }

  @Test
  void aMatrixIsExpandedByItsSymmetry() throws IOException {
    String entries = "\n% note\n\n5 5 3\n2 1 .5\n3 3 2\n  4\t1  -1e1\n";
    TableSource symmetric = tables.file("m.gz", Tables.gzip(BANNER + "real symmetric" + entries));
    assertThat(symmetric.declaredNodes()).contains(new DeclaredNodes(5, 5));
    assertThat(tables.read(symmetric, WEIGHTED))
        .containsExactly("2/1/0.5", "1/2/0.5", "3/3/2", "4/1/-10.0", "1/4/-10.0");
    TableSource skew =
        tables.file("k.mtx", BANNER + "integer skew-symmetric\n3 3 2\n2 1 7\n3 1 -4\n");
    assertThat(tables.read(skew, WEIGHTED)).containsExactly("2/1/7", "1/2/-7", "3/1/-4", "1/3/4");
    TableSource wide =
        tables.file("p.txt", BANNER + "Pattern General\r\n2 90 80\r\n" + "2 90\r\n".repeat(80));
    assertThat(wide.declaredNodes()).contains(new DeclaredNodes(2, 90));
    assertThat(tables.read(wide, ENDS)).hasSize(80).containsOnly("2/90");
  }

  @ParameterizedTest
  @CsvSource({
    "coordinate complex general, 2 2 1;1 1 1 1, 'complex'",
    "array real general, 2 2;1, 'array'",
    "coordinate real hermitian, 2 2 0, 'hermitian'",
    "coordinate real, 2 2 0, not a banner",
    "coordinate real symmetric, 2 3 0, square",
    "coordinate real general, 2 2, size line",
    "coordinate real general, 2 2 2;1 1 1, 'declares 2 entries, but it has 1'",
    "coordinate real general, 2 2 1;1 1 1;2 2 2, but it has 2",
    "coordinate real general, 2 2 1;0 1 1, line 3",
    "coordinate real general, 2 2 1;1 3 1, 1 to 2",
    "coordinate real general, 2 2 1;1 1, 2 values",
    "coordinate real general, 2 2 1;1 1 x, not a number",
    "coordinate real skew-symmetric, 2 2 1;1 1 1, diagonal"
  })
  void otherMatricesAreRefused(String kind, String lines, String message) {
    String text = "%%MatrixMarket matrix " + kind + "\n" + lines.replace(';', '\n');
    assertBad(() -> tables.read(tables.file("m.mtx", text), WEIGHTED), "m.mtx", message);
  }

  @Test
  void aRejectedEntryTakesItsMirrorWithIt() throws IOException {
    TableSource source =
        tables.file("m.mtx", BANNER + "real symmetric\n3 3 3\n2 1 x\n9 1 1\n3 1 1\n");
    Tables.Result result = tables.scan(source, WEIGHTED, true);
    assertThat(result.rows()).containsExactly("3/1/1", "1/3/1");
    assertThat(result.rejectedLines()).containsExactly(3L, 4L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"[0.5, 1]\"", "[0.5 1 ]", "\"[ 0.5\n  1]\"", "0.5 1", "\"{0.5,1}\""})
  void aCellMayHoldAVector(String cell) throws IOException {
    TableSource source = tables.file("v.csv", "id,v\n1," + cell + "\n2,\n");
    assertThat(tables.read(source, Field.id("id"), numbers("v")))
        .containsExactly("1/0.5/1", "2/??");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[0.1 ... 0.9]", "\"[0,5 1,5]\"", "\"[1,,2]\"", "\"1,2,3\""})
  void aDoubtfulVectorIsRefused(String cell) {
    assertBad(
        () ->
            tables.read(
                tables.file("v.csv", "id,v\n1," + cell + "\n"), Field.id("id"), numbers("v")),
        "line 2, column 'v'",
        "not a number");
  }

  @Test
  void aWrongColumnIsReportedBySelect() throws IOException {
    Path folder = Files.createDirectory(temp.resolve("in"));
    Files.writeString(folder.resolve("0.csv"), "");
    Files.writeString(folder.resolve("1.csv"), "# From\tTo\n1\t2\n");
    assertBad(() -> tables.at(folder).select(List.of(Field.id("Frm"))), "did you mean 'From'");
  }

  @Test
  void theFormatCanBeNamed() throws IOException {
    String path = Files.writeString(temp.resolve("t.json"), "1,2\n").toString();
    assertThat(tables.read(FileTable.at(path).format("CSV").source(Fixtures.spark()), ENDS))
        .containsExactly("1/2");
    assertThatThrownBy(() -> FileTable.at(path).format("json"))
        .isInstanceOf(InvalidOptionException.class)
        .hasMessageContaining("did you mean 'jsonl'");
    assertThat(tables.read(tables.file("o", "ORCID,to\n1,2\n"), ENDS)).containsExactly("1/2");
  }

  @Test
  void aRangeCountsAcrossTasks() throws IOException {
    assertThat(tables.read(new RangeSource("ids", 1, 12), Field.id("0")))
        .isEqualTo(IntStream.rangeClosed(1, 12).mapToObj(Integer::toString).toList());
  }
}
