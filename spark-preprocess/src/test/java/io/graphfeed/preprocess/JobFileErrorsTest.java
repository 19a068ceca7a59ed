package io.graphfeed.preprocess;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileErrorsTest {
  private static final String JOB =
      """
      seed: 1
      nodes:
        - type: user
        - type: movie
          path: movies.csv
          id: movie
          features:
            - name: age
              columns: [year]
              dtype: float32
              transform: [log, impute: mean]
          tasks:
            - name: genre
              kind: classification
              label: genre
              split: [0.8, 0.1, 0.1]
      edges:
        - type: user:rates:movie
          table: ratings
          dedup: true
          weight: stars
      """;

  @TempDir static Path temp;
  private static SparkSession spark;

  @BeforeAll
  static void makeTables() throws IOException {
    Files.writeString(temp.resolve("movies.csv"), "movie,year,genre\n1,1999,drama\n");
    spark = Fixtures.spark().newSession();
    spark.sql("SELECT 1 AS who, 1 AS what, 3 AS stars").createOrReplaceTempView("ratings");
  }

  private static void read(String job) throws IOException {
    JobFile.read(spark, Files.writeString(temp.resolve("job.yaml"), job).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
          seed: 1 ¦ sede: 1 ¦ 1 ¦ no key 'sede'; did you mean 'seed'?
          seed: 1 ¦ seed: 1.5 ¦ 1 ¦ expected a whole number, but found '1.5'
          seed: 1 ¦ seed: ¦ 1 ¦ the value is missing
          seed: 1 ¦ edges: [] ¦ 17 ¦ already on line 1
          seed: 1 ¦ bad_rows: rejects ¦ 1 ¦ did you mean 'reject'?
          seed: 1 ¦ time_unit: sec ¦ 1 ¦ did you mean 'seconds'?
          seed: 1 ¦ defaults: {nul: x} ¦ 1 ¦ did you mean 'null'?
          seed: 1 ¦ defaults: {null: "\\N"} ¦ 1 ¦ in single quotes
          seed: 1 ¦ defaults: {encoding: latin-1} ¦ 1 ¦ no such encoding
          seed: 1 ¦ defaults: {format: parket} ¦ 1 ¦ did you mean 'parquet'?
          seed: 1 ¦ seed: !!java.net.URL [x] ¦ 1 ¦ tag is not allowed
          seed: 1 ¦ name: !x y ¦ 1 ¦ in single quotes
          type: user:rates:movie ¦ type: user:rates:movei ¦ 18 ¦ did you mean 'movie'?
          type: user:rates:movie ¦ type: rates ¦ 18 ¦ source:relation:destination
          type: user:rates:movie ¦ type: user:*:movie ¦ 18 ¦ *
          type: user:rates:movie ¦ type: movie:like:movie ¦ 3 ¦ no edge names it
          - type: user ¦ - user ¦ 3 ¦ expected a mapping
          - type: user ¦ - {type: user, label: x} ¦ 3 ¦ needs one of the keys
          - type: user ¦ - {type: user, count: -1} ¦ 3 ¦ a whole number from
          id: movie ¦ id: movei ¦ 6 ¦ did you mean 'movie'?
          id: movie ¦ id: 7 ¦ 6 ¦ no column 7
          id: movie ¦ id: [[a], b] ¦ 6 ¦ expected text, but found a list
          id: movie ¦ delimiter: | ¦ 6 ¦ in single quotes
          id: movie ¦ delimiter: , ¦ 6 ¦ in single quotes
          id: movie ¦ delimiter: '::' ¦ 6 ¦ one character
          id: movie ¦ sql: SELECT 1 ¦ 6 ¦ does not go with 'path'
          movies.csv ¦ films.csv ¦ 5 ¦ no such file
          [year] ¦ [yaer] ¦ 9 ¦ did you mean 'year'?
          [year] ¦ [] ¦ 9 ¦ expected a column
          float32 ¦ flaot32 ¦ 10 ¦ did you mean 'float32'?
          dtype: float32 ¦ fit: training ¦ 10 ¦ did you mean 'train'?
          log, ¦ min-max, ¦ 11 ¦ did you mean 'min_max'?
          impute: mean ¦ impute: maen ¦ 11 ¦ did you mean 'mean'?
          impute: mean ¦ {impute: 0, log: 1} ¦ 11 ¦ list several in order
          kind: classification ¦ kind: classify ¦ 14 ¦ did you mean 'classification'?
          kind: classification ¦ kind: seeds ¦ 15 ¦ has no labels
          label: genre ¦ label: gnere ¦ 15 ¦ did you mean 'genre'?
          label: genre ¦ labels: [genre, year] ¦ 15 ¦ use multi_label
          [0.8, 0.1, 0.1] ¦ [0.8, 0.2] ¦ 16 ¦ three shares
          [0.8, 0.1, 0.1] ¦ [80%, 10%, 10%] ¦ 16 ¦ expected a number
          [0.8, 0.1, 0.1] ¦ [0.8, 0.8, 0.1] ¦ 16 ¦ shares
          [0.8, 0.1, 0.1] ¦ {column: gener} ¦ 16 ¦ did you mean 'genre'?
          [0.8, 0.1, 0.1] ¦ {column: genre, values: {a: valid}} ¦ 16 ¦ did you mean 'validation'?
          [0.8, 0.1, 0.1] ¦ {time: [soon, later]} ¦ 16 ¦ soon
          [0.8, 0.1, 0.1] ¦ {lists: {valid: movies.csv}} ¦ 16 ¦ did you mean 'validation'?
          table: ratings ¦ table: rating ¦ 19 ¦ did you mean 'ratings'?
          table: ratings ¦ sql: SELECT star FROM ratings ¦ 19 ¦ stars
          table: ratings ¦ sql: SELEC 1 ¦ 19 ¦ Syntax error
          table: ratings ¦ sql: DROP VIEW ratings ¦ 19 ¦ only a query
          table: ratings ¦ sql: WITH t AS (SELECT 1) INSERT INTO u SELECT * FROM t ¦ 19 ¦ only a query
          table: ratings ¦ sql: SELECT 1; DROP VIEW ratings ¦ 19 ¦ Syntax error
          dedup: true ¦ dedup: maybe ¦ 20 ¦ true or false
          dedup: true ¦ header: true ¦ 20 ¦ is for a path
          weight: stars ¦ weight: star ¦ 21 ¦ did you mean 'stars'?
          """)
  void aMistakeIsReportedWithItsLineBeforeAnySparkJob(
      String right, String wrong, int line, String message) {
    int lastJob = spark.sparkContext().dagScheduler().numTotalJobs();
    assertThatThrownBy(
            () -> read(JOB.replaceFirst(Pattern.quote(right), Matcher.quoteReplacement(wrong))))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(temp.resolve("job.yaml") + ", line " + line + ",")
        .hasMessageContaining(message);
    assertThat(spark.sparkContext().dagScheduler().numTotalJobs()).isEqualTo(lastJob);
    assertThat(spark.catalog().tableExists("ratings")).isTrue();
  }

  @Test
  void aFileThatIsNoJobIsRefused() throws IOException {
    assertThatThrownBy(() -> read("")).hasMessageContaining("expected a mapping");
    assertThatThrownBy(() -> read("a,b\n1,2\n")).hasMessageContaining("expected a mapping");
    assertThatThrownBy(() -> read(JOB + "---\n" + JOB)).hasMessageContaining("single document");
    assertThatThrownBy(() -> read("#".repeat(4 << 20))).hasMessageContaining("3 MiB");
    assertThatThrownBy(() -> read("[".repeat(10_000))).hasMessageContaining("Depth");
    assertThatThrownBy(() -> read("a: &a [1]\nb: [" + "*a,".repeat(101) + "]"))
        .hasMessageContaining("aliases");
    assertThatThrownBy(() -> read("&a {<<: *a, nodes: [*a]}"))
        .hasMessageContaining("no key 'nodes'");
    assertThatThrownBy(() -> read("name:\u00a0x\n" + JOB))
        .hasMessageContaining("Line 1 has a no-break");
    Path latin = Files.writeString(temp.resolve("latin.yaml"), "name: café", ISO_8859_1);
    assertThatThrownBy(() -> JobFile.read(spark, latin.toString())).hasMessageContaining("UTF-8");
  }
}
