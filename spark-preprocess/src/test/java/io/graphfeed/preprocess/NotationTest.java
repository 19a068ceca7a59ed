package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static io.graphfeed.preprocess.Tables.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import java.io.IOException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How values are written. A column's cells are given with ¦ between them. */
class NotationTest {
  private static final Field TIME = Field.time("v");

  @TempDir Path temp;
  private Tables tables;

  @BeforeEach
  void open() {
    tables = new Tables(temp, 10);
  }

  /** A task for each cell, so that none sees what another's shows. */
  private static TableSource column(String cells, Notation notation) {
    String[] values = cells.split(" ¦ ", -1);
    var frame =
        Fixtures.spark()
            .range(0, values.length, 1, values.length)
            .selectExpr("split(\"%s\", ' ¦ ')[int(id)] as v".formatted(cells));
    return NotatedSource.of(new FrameSource(frame, "cells"), notation);
  }

  private static Notation format(String pattern) {
    return pattern == null ? Notation.NONE : Notation.NONE.withTimeFormat(pattern);
  }

  private static String instants(List<String> rows) {
    return rows.stream()
        .map(row -> Long.parseLong(row.substring(0, row.indexOf("us"))))
        .map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS).toString())
        .collect(Collectors.joining(" "))
        .replace("T00:00:00Z", "");
  }

  @Test
  void usualDatesNeedNoPattern() throws IOException {
    String days =
        """
        15/03/2024
        15.03.2024
        15. 3. 2024
        15-3-2024
        15 Mar 2024
        15 march 2024
        15-MAR-2024
        Mar 15, 2024
        Friday, March 15, 2024
        2024/3/15
        2024.03.15
        """;
    String times =
        """
        15/03/2024 13:05
        15/3/2024 1:05:00 PM
        15.03.2024, 14:05 +01:00
        Fri, 15 Mar 2024 13:05:00 GMT
        15/Mar/2024:05:05:00.000 -0800
        """;
    TableSource source = tables.file("t.tsv", ("v\n" + days + times).replace("\n", "\t1\n"));
    assertThat(instants(tables.read(source, TIME)) + " ")
        .isEqualTo("2024-03-15 ".repeat(11) + "2024-03-15T13:05:00Z ".repeat(5));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03/04/2024 ¦ 15/04/2024    |             | 2024-04-03 2024-04-15
          03/04/2024 ¦ 04/15/2024    |             | 2024-03-04 2024-04-15
          01/01/2024 ¦ 5 May 2024    |             | 2024-01-01 2024-05-05
          03/04/2024                 | M/d/yyyy    | 2024-03-04
          03.04.98 ¦ 03.04.24        | dd.MM.yy    | 1998-04-03 2024-04-03
          01032024                   | ddMMyyyy    | 2024-03-01
          86400 ¦ 86400.25 ¦ 1.250   |             | 1970-01-02 1970-01-02T00:00:00.250Z 1970-01-01T00:00:01.250Z
          86400                      | seconds     | 1970-01-02
          """)
  void allOfAColumnDecidesItsTimes(String cells, String pattern, String expected)
      throws IOException {
    assertThat(instants(tables.read(column(cells, format(pattern)), TIME))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03/04/2024 ¦ 01/01/2024 | the day or the month first; give the pattern with --time-format
          13/04/2024 ¦ 04/13/2024 | has the month first, but '13/04/2024' has the day first
          30/02/2024              | --time-format
          15/03/24                | --time-format
          15/03/2024 13:05 EST    | --time-format
          999 ¦ 1.250             | say --time-format seconds
          1.3E+09                 | lost its last digits
          1700000000000 ¦ 1.5     | too large to count seconds
          """)
  void aDoubtfulTimeIsRefused(String cells, String cause) {
    assertBad(() -> tables.read(column(cells, Notation.NONE), TIME), "column 'v'", cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"dd/mm/yyyy", "dd/MM/YYYY", "d/M/yyyy hh:mm", "HH:mm", "%d/%b/%Y"})
  void aPatternThatWouldMisreadIsRefused(String pattern) {
    assertThatThrownBy(() -> format(pattern)).isInstanceOf(InvalidOptionException.class);
  }

  @Test
  void secondsWithAFractionComeFromTextAndFromDoubles() throws IOException {
    List<String> expected = List.of("1300000000250000us", "1300000001000000us");
    TableSource text = tables.file("t.csv", "id,v\n1,1300000000.25\n2,1300000001\n");
    assertThat(tables.read(text, TIME)).isEqualTo(expected);
    var doubles =
        Fixtures.table(
            "v double", RowFactory.create(1300000000.25), RowFactory.create(1300000001.0));
    assertThat(tables.read(NotatedSource.of(new FrameSource(doubles, "t"), Notation.NONE), TIME))
        .isEqualTo(expected);
  }

  @Test
  void aSecondScanRejectsNoRowTwice() throws IOException {
    TableSource source = tables.file("t.csv", "id,v\n1,03/04/2024\n2,soon\n3,04/15/2024\n");
    Tables.Result result = tables.scan(source, List.of(TIME), true);
    assertThat(instants(result.rows())).isEqualTo("2024-03-04 2024-04-15");
    assertThat(result.rejectedLines()).containsExactly(3L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1,234 ¦ 0.5                 |     | 1234 0.5
          1,234 ¦ -1,234,567          |     | 1234 -1234567
          1.234 ¦ 1.234,5             |     | 1234 1234.5
          1.234 ¦ 2.500               |     | 1.234 2.5
          1 234 ¦ 7                   |     | 1234 7
          1'234.5 ¦ 12,34,567 ¦ 1 000 |     | 1234.5 1234567 1000
          1,234                       | ,   | 1234
          1,234 ¦ 1.234 ¦ 0,5         | .   | 1.234 1234 0.5
          1 234                       | " " | 1234
          t ¦ F ¦ yes ¦ {t,f}         |     | 1 0 1 1/0
          0.5;1.5 ¦ [1; 2]            |     | 0.5/1.5 1/2
          """)
  void allOfAColumnDecidesItsNumbers(String cells, Character thousands, String expected)
      throws IOException {
    Notation notation = thousands == null ? Notation.NONE : Notation.NONE.withThousands(thousands);
    assertThat(String.join(" ", tables.read(column(cells, notation), numbers("v"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1,234 ¦ 7", "1,234 ¦ 1.234", "0.5 ¦ 1.234.567", "100 200"})
  void aDoubtfulNumberIsRefused(String cells) {
    assertBad(
        () -> tables.read(column(cells, Notation.NONE), numbers("v")), "column 'v'", "--thousands");
  }

  @Test
  void aTypedNumberHasNoSeparator() throws IOException {
    Notation points = Notation.NONE.withThousands('.');
    TableSource json = tables.file("t.jsonl", "{\"v\": 1.234}\n{\"v\": \"1.234\"}\n");
    assertThat(tables.read(NotatedSource.of(json, points), numbers("v")))
        .containsExactly("1.234", "1234");
    var decimals = Fixtures.table("v decimal(5,3)", RowFactory.create(new BigDecimal("1.234")));
    assertThat(tables.read(NotatedSource.of(new FrameSource(decimals, "t"), points), numbers("v")))
        .containsExactly("1.234");
  }

  @Test
  void aColumnsMarkerLeavesTheOthersAlone() throws IOException {
    TableSource file = tables.file("t.csv", "a,b,c,d,e\nNA,-9,-9,-9,-9\nx,NA,-9.0,-9,NaN\n");
    Notation notation = Notation.NONE.withMarker("2", "-9").withMarker("1", "NA");
    assertThat(tables.read(NotatedSource.of(file, notation), texts("a", "e"), numbers("1-3")))
        .containsExactly("NA/-9/-9/?/-9", "x/?/?/?/-9");
    assertThatThrownBy(() -> NotatedSource.of(file, notation).select(List.of(numbers("b", "c"))))
        .hasMessageContaining("column '1' has a null marker");
  }

  @Test
  void aTablesMarkerHoldsInParquet() throws IOException {
    String path = temp.resolve("t").toString();
    Fixtures.table(
            "i int, f float, s string, a array<float>, t long",
            RowFactory.create(-999, -999f, "-999", List.of(1f, -999f), -999L))
        .write()
        .parquet(path);
    TableSource source = FileTable.at(path).nullMarker("-999").source(Fixtures.spark());
    assertThat(
            tables.read(
                source, Field.label("i"), numbers("i", "f", "s", "a"), texts("s"), Field.time("t")))
        .containsExactly("?/?/?/?/1.0/?/?/?");
    assertThat(source.asFrame()).isEmpty();
  }

  @Test
  void aMarkedVectorIsAMissingArray() throws IOException {
    Path file = Files.writeString(temp.resolve("t.csv"), "id,v\n1,0.5;1\n2,1;2\n3,NA\n");
    assertThat(
            tables.read(
                NotatedSource.of(tables.at(file), Notation.NONE.withMarker("v", "NA")),
                numbers("v")))
        .containsExactly("0.5/1", "1/2", "??");
  }

  /** A default method that it left out would hide the table's own. */
  @Test
  void theWrapperPassesOnEveryMethodOfASource() {
    assertThat(Arrays.stream(NotatedSource.class.getMethods()).filter(Method::isDefault)).isEmpty();
  }
}
