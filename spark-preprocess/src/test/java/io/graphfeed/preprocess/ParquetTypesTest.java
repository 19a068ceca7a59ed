package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static io.graphfeed.preprocess.Tables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.Plans;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files are pyarrow's, from {@code resources/parquet/write.py}. */
class ParquetTypesTest {
  @TempDir Path temp;
  private Tables tables;

  @BeforeEach
  void cutFilesIntoSpans() {
    tables = new Tables(temp, 200);
  }

  private Path copy(String resource, String name) throws IOException {
    Path file = temp.resolve(name);
    Files.createDirectories(file.getParent());
    try (InputStream in = getClass().getResourceAsStream("/parquet/" + resource + ".parquet")) {
      Files.copy(in, file);
    }
    return file;
  }

  @Test
  void unusedColumnsOfAnyTypeKeepTheirPositions() throws IOException {
    TableSource source = tables.at(copy("types", "in"));
    assertThat(tables.read(source, Field.id("1"), texts("dst")))
        .containsExactly("1/a", "2/b", "3/?");
  }

  @Test
  void typesThatSparkLacksAreIdsTimesAndNumbers() throws IOException {
    TableSource source = tables.at(copy("types", "in"));
    assertThat(tables.read(source, Field.id("nanos"), Field.time("nanos"), Field.id("uuid")))
        .containsExactly(
            "2024-01-01T00:00:01.000000001Z/1704067201000000us/01000000-0000-0000-0000-0000000000ff",
            "2024-01-01T00:00:01.000000002Z/1704067201000000us/02000000-0000-0000-0000-0000000000ff",
            "1969-12-31T23:59:59.999999999Z/-1us/ff000000-0000-0000-0000-0000000000ff");
    assertThat(tables.read(source, Field.id("wide"), texts("clock"), Field.id("fine")))
        .containsExactly(
            "1" + "0".repeat(49) + "1/01:02:00/00:00:00.000000001",
            "-7/00:00:00.005/00:00:00.000000002",
            "0.5/?/00:00:00.000000003");
    assertThat(tables.read(source, numbers("halves", "half")))
        .containsExactly("1.0/-2.0/7.0", "0.5/65504.0/2047.0", 0x1p-24 + "/Infinity/2048.0");
    assertBad(() -> tables.read(source, Field.id("half")), "'2048.0' is not an exact integer");
    assertBad(() -> source.select(List.of(numbers("nanos"))), "has type timestamp(nanos,false)");
    assertBad(() -> source.select(List.of(Field.time("nested"))), "column 'nested' has type");
  }

  @Test
  void theSqlStrategySpellsThemAlike() throws IOException {
    FileTable table = FileTable.at(copy("types", "in").toString());
    try (GraphDataset data =
        Preprocess.with(Fixtures.spark())
            .edges("n:e:n", table, e -> e.src("src").dst("nanos"))
            .strategy(Strategy.SQL)
            .writeTo(temp.resolve("out"))
            .open()) {
      assertThat(Fixtures.ids(data)).hasSize(6).contains("2024-01-01T00:00:01.000000002Z");
    }
  }

  @Test
  void partitionFoldersAreColumnsBesideThem() throws IOException {
    copy("types", "in/k=007/j=a%3Ab/part");
    copy("types", "in/k=1/j=__HIVE_DEFAULT_PARTITION__/part");
    TableSource source = tables.at(temp.resolve("in"));
    assertThat(tables.read(source, texts("j"), numbers("half"), Field.id("k")))
        .hasSize(6)
        .contains("a:b/7.0/007", "?/2047.0/1");
    assertThat(tables.read(source, texts("j"), Field.id("src"), Field.id("k")))
        .hasSize(6)
        .contains("a:b/1/007", "?/2/1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pages-1.0", "pages-2.0"})
  void pagesGiveWhatSparkReadsAndAreChecked(String resource) throws IOException {
    Path file = copy(resource, "in");
    TableSource source = tables.at(file);
    List<String> expected = new ArrayList<>();
    for (String row : tables.read(source, numbers("list"), Field.id("text"))) {
      expected.add(expected.size() + "us/" + row);
    }
    List<Field> fields = List.of(Field.time("nanos"), numbers("list"), Field.id("text"));
    assertThat(tables.read(source, fields)).hasSize(600).isEqualTo(expected);

    byte[] bytes = Files.readAllBytes(file);
    bytes[100] ^= 1;
    assertBad(() -> tables.read(tables.file("spoilt", bytes), fields), "spoilt: ", "checksum");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void wideRowsComeInSmallBatches(String format) {
    Path path = temp.resolve("in");
    Fixtures.spark()
        .sql("select smallint(id) id, array_repeat(tinyint(1), 20000) x from range(0, 3, 1, 1)")
        .write()
        .format(format)
        .save(path.toString());
    TableSource source = tables.at(path);
    assertThat(Plans.batchRows(source.select(List.of(numbers("x"))), format)).isBetween(50, 110);
    assertThat(Plans.batchRows(source.select(List.of(Field.id("id"))), format)).isEqualTo(4096);
  }
}
