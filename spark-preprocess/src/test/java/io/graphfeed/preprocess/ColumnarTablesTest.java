package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.ENDS;
import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static io.graphfeed.preprocess.Tables.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameScan;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.read.frame.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnarTablesTest {
  private static final String TYPES =
      """
      select cast(id as varchar(9)) id, cast(f as array<float>) f, tags, date'1970-01-03' day,
        timestamp'1970-01-01 01:00:01+01:00' zoned,
        named_struct('type', tinyint(kind), 'size', 3, 'indices', array(1), 'values', cast(v as array<double>)) v
      from values ('007', array(0.5, 2), array('a', null), 0, array(4)),
        ('é', array(null, 1), null, 1, array(1, 2, 3)),
        ('7', null, array(), 0, array(5)) t(id, f, tags, kind, v)
      """;

  @TempDir Path temp;
  private Tables tables;

  @BeforeEach
  void useSmallTasks() {
    tables = new Tables(temp, 10);
  }

  private Path write(String query, String format, String name) {
    Path path = temp.resolve(name);
    Fixtures.spark()
        .sql(query)
        .coalesce(1)
        .write()
        .mode("append")
        .format(format)
        .save(path.toString());
    return path;
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "rows"})
  void batchesAndRowsGiveTheSameValues(String format) throws IOException {
    TableSource source =
        format.equals("rows")
            ? new FrameSource(Fixtures.spark().sql(TYPES), "the table")
            : tables.at(write(TYPES, format, "in"));
    List<Field> fields =
        List.of(
            Field.time("zoned"),
            Field.id("id"),
            numbers("f"),
            texts("tags"),
            numbers("v"),
            Field.time("day"),
            Field.label("day"));
    String day = "/172800000000us/1970-01-03";
    assertThat(tables.read(source, fields))
        .containsExactly(
            "1000000us/007/[0.5, 2.0]/a/?/0.0/4.0/0.0" + day,
            "1000000us/é/?/1.0/?/1.0/2.0/3.0" + day,
            "1000000us/7/??/0.0/5.0/0.0" + day);
    assertThat(Plans.readsBatches(source.select(fields))).isEqualTo(!format.equals("rows"));
    assertThat(Plans.readsBatches(source.select(List.of(numbers("f"), Field.id("day")))))
        .isEqualTo(!format.equals("rows"));
    assertBad(() -> source.select(List.of(numbers("day"))), "'day' has type date");
  }

  @ParameterizedTest
  @CsvSource({"v1,true,snappy", "v1,false,none", "v2,true,gzip", "v2,false,zstd"})
  void pagesGiveWhatSparksScanGives(String version, boolean dictionary, String codec)
      throws IOException {
    Path path = temp.resolve("in");
    Fixtures.spark()
        .sql(
            """
            select concat('n', id) id, if(id % 7 = 0, null, repeat('é', id % 5)) word, int(id % 9) - 4 small,
              if(id % 3 = 0, null, id * 99999999999) big, float(id / 8) f, if(id % 4 = 0, null, id / 3) d,
              if(id % 11 = 0, null, transform(array_repeat(0, int(id % 23)),
                (x, i) -> if((id + i) % 17 = 0, null, float(i - id % 3)))) floats,
              sequence(id, id + id % 3) longs
            from range(700)
            """)
        .coalesce(1)
        .write()
        .options(
            Map.of(
                "parquet.writer.version",
                version,
                "parquet.enable.dictionary",
                "" + dictionary,
                "compression",
                codec,
                "parquet.page.row.count.limit",
                "37",
                "parquet.block.size",
                "9000",
                "parquet.dictionary.page.size",
                "600"))
        .parquet(path.toString());
    List<Field> fields =
        List.of(
            Field.id("id"),
            Field.label("word"),
            texts("word"),
            Field.label("small"),
            Field.time("big"),
            numbers("small"),
            numbers("big"),
            numbers("f"),
            numbers("d"),
            numbers("floats"),
            numbers("longs"),
            texts("floats"));
    TableSource pages = tables.at(path);
    TableSource scan = new FrameSource(Fixtures.spark().read().parquet(path.toString()), "scan");
    assertThat(pages.select(fields)).isNotInstanceOf(FrameScan.class);
    assertThat(tables.read(pages, fields)).hasSize(700).isEqualTo(tables.read(scan, fields));
  }

  @Test
  void aPartWithNoRowsMayHaveOtherTypes() throws IOException {
    write("select 'a' id, array(float(1)) x, date'1970-01-01' day", "parquet", "in");
    Path empty = write("select 1 id, 2 x, 3 day from range(1) where id < 0", "parquet", "empty");
    try (Stream<Path> parts = Files.list(empty)) {
      Path part =
          parts.filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow();
      Files.copy(part, temp.resolve("in/a.parquet"));
    }
    TableSource source = tables.at(temp.resolve("in"));
    assertThat(tables.read(source, List.of(Field.id("id"), numbers("x"))))
        .containsExactly("a/[1.0]");
    assertThat(tables.read(source, List.of(Field.id("id"), Field.time("day"))))
        .containsExactly("a/0us");
  }

  @Test
  void aFilterAboveTheScanIsHonoured() throws IOException {
    Path path =
        write("select id a, timestamp_ntz'1970-01-01 00:00:02' b from range(4)", "parquet", "in");
    TableSource source =
        new FrameSource(Fixtures.spark().read().parquet(path.toString()).where("a % 2 = 1"), "t");
    assertThat(tables.read(source, Field.id("a"), Field.time("b")))
        .containsExactly("1/2000000us", "3/2000000us");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void filesMustAgreeOnTheColumnsThatAreRead(String format) throws IOException {
    write("select 1 a, 2 b, 3 c, 4 d", format, "in");
    TableSource source = tables.at(write("select 6 b, 5 a, date'2024-01-01' c", format, "in"));
    assertThat(tables.read(source, Field.id("a"), Field.id("b")))
        .containsExactlyInAnyOrder("1/2", "5/6");
    assertBad(() -> source.select(List.of(Field.id("c"))), "column 'c'", "date in", " but ");
    assertBad(() -> source.select(List.of(Field.label("d"))), "column 'd'", "absent in");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void aDamagedFileIsNamed(String format) throws IOException {
    byte[] bytes;
    try (Stream<Path> files =
        Files.list(write("select id, string(id * id) from range(5000)", format, "in"))) {
      bytes =
          Files.readAllBytes(
              files.filter(file -> file.toString().endsWith(format)).findAny().orElseThrow());
    }
    assertThat(tables.read(tables.file("whole", bytes), ENDS)).hasSize(5000);
    assertBad(
        () -> tables.file("cut." + format, Arrays.copyOf(bytes, bytes.length / 2)),
        "cut." + format,
        "damaged");
    Arrays.fill(bytes, 4, bytes.length / 2, (byte) 0xFF);
    assertBad(() -> tables.read(tables.file("spoilt", bytes), ENDS), "spoilt: cannot read it as");
  }
}
