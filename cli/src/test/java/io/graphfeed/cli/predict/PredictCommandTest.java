package io.graphfeed.cli.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.output.Output;
import io.graphfeed.cli.spark.StagedOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A user's label is the sign that was shown the day before the user joined. The other sign is shown
 * three days after, so the most recent edge, and thus the prediction, depends on the seed's time.
 */
class PredictCommandTest {
  private static final int USERS = 120;
  private static final LocalDate START = LocalDate.of(2020, 1, 1);
  private static final String JOB =
      """
      nodes:
        - type: user
          path: users.csv
          id: [region, number]
          time: day
          tasks:
            - {name: kind, kind: classification, label: kind, split: {time: [%1$s, %2$s]}}
            - {name: worth, kind: regression, label: worth, split: {time: [%1$s, %2$s]}}
        - {type: sign, path: signs.csv, id: id, features: [{name: x, columns: [value]}]}
      edges:
        - {type: "sign:shown_to:user", path: shown.csv, src: sign, dst: [region, number], time: day}
      """
          .formatted(joined(80), joined(100));
  // Predictions are right only if they sample as this does.
  private static final String TRAIN =
      "train TMP/graph --fanout 0 --type-fanout sign:shown_to:user=1 --temporal recent --window"
          + " 5000d --batch-size 16 --hidden 8 --dropout 0 --lr 0.02 --epochs 15 --model-threads 1"
          + " --device cpu --json --checkpoint TMP/";
  private static final String PREDICT = "predict TMP/graph --checkpoint TMP/model --device cpu ";

  @TempDir static Path temp;

  private static LocalDate joined(int user) {
    return START.plusDays(10L * user);
  }

  private static String region(int user) {
    return user % 3 == 0 ? "north, \"far\"" : "south";
  }

  private static int label(int user) {
    return user % 2;
  }

  @BeforeAll
  static void train() throws IOException {
    List<String> users = new ArrayList<>(List.of("region,number,day,kind,worth"));
    List<String> shown = new ArrayList<>(List.of("sign,region,number,day"));
    for (int user = 0; user < USERS; user++) {
      String key = '"' + region(user).replace("\"", "\"\"") + "\"," + user;
      users.add(
          Output.format("%s,%s,kind%d,%d", key, joined(user), label(user), 100 * label(user)));
      shown.add(Output.format("%d,%s,%s", label(user), key, joined(user).minusDays(1)));
      shown.add(Output.format("%d,%s,%s", 1 - label(user), key, joined(user).plusDays(3)));
    }
    Files.write(temp.resolve("users.csv"), users);
    Files.write(temp.resolve("signs.csv"), List.of("id,value", "0,-1", "1,1"));
    Files.write(temp.resolve("shown.csv"), shown);
    Files.writeString(temp.resolve("job.yaml"), JOB);
    Outcome.of("preprocess TMP/job.yaml --no-dgl --out TMP/graph --json", temp).json();
    assertThat(Outcome.of(TRAIN + "model", temp).json().get("test_accuracy").asDouble()).isOne();
  }

  private static SparkSession spark() {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.warehouse.dir", "file:" + temp.resolve("warehouse"))
        .getOrCreate();
  }

  private static List<String> expected(
      IntStream users, IntUnaryOperator day, IntUnaryOperator kind) {
    return users
        .mapToObj(
            user ->
                Output.format(
                    "%s|%d|%s|kind%d",
                    region(user),
                    user,
                    START.plusDays(day.applyAsInt(user)).atStartOfDay().toInstant(ZoneOffset.UTC),
                    kind.applyAsInt(user)))
        .toList();
  }

  private static List<String> found(Dataset<Row> table) {
    List<Row> rows = table.collectAsList();
    for (Row row : rows) {
      List<Float> shares = row.getList(4);
      assertThat(shares.get(0) + shares.get(1)).isCloseTo(1, within(1e-5f));
      assertThat("kind" + shares.indexOf(Collections.max(shares))).isEqualTo(row.getString(3));
    }
    return rows.stream()
        .map(
            row ->
                Output.format(
                    "%s|%d|%s|%s",
                    row.getString(0), row.getLong(1), row.getTimestamp(2).toInstant(), row.get(3)))
        .toList();
  }

  private static void assertRefused(String flags, String cause) {
    Outcome outcome = Outcome.of(PREDICT + flags, temp);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(cause);
  }

  @Test
  void eachSeedIsWrittenOnceUnderItsKeyAndTime() throws IOException {
    Outcome.of(PREDICT + "--json --out TMP/out/now --executors 3", temp).json();
    Outcome.of(PREDICT + "--json --out TMP/out/test --split test --embeddings", temp).json();
    Files.createDirectories(temp.resolve("out/then"));
    Files.writeString(temp.resolve("out/then/part-0.parquet"), "earlier predictions");
    assertRefused("--out TMP/out/then", "--overwrite");
    Outcome.of(PREDICT + "--json --out TMP/out/then --overwrite --as-of " + joined(50), temp)
        .json();

    try (SparkSession spark = spark();
        Stream<Path> folders = Files.list(temp.resolve("out"))) {
      assertThat(folders).hasSize(3);
      Dataset<Row> now = spark.read().parquet(temp + "/out/now");
      assertThat(now.columns())
          .containsExactly("region", "number", "time", "prediction", "probabilities");
      assertThat(found(now))
          .containsExactlyInAnyOrderElementsOf(
              expected(IntStream.range(0, USERS), u -> 10 * (USERS - 1) + 3, u -> 1 - label(u)));
      Dataset<Row> test = spark.read().parquet(temp + "/out/test");
      assertThat(test.first().getList(5)).hasSize(8);
      assertThat(found(test))
          .containsExactlyInAnyOrderElementsOf(
              expected(IntStream.range(100, USERS), u -> 10 * u, u -> label(u)));
      assertThat(found(spark.read().parquet(temp + "/out/then")))
          .containsExactlyInAnyOrderElementsOf(
              expected(IntStream.rangeClosed(0, 50), u -> 500, u -> u == 50 ? 0 : 1 - label(u)));
    }
  }

  @Test
  void aRegressionOnAnotherRunIsInTheLabelsUnit() throws IOException {
    Outcome.of(TRAIN + "regression --task worth", temp).json();
    Outcome.of("preprocess TMP/job.yaml --no-dgl --out TMP/later --json", temp).json();
    String predict = "predict TMP/later --checkpoint TMP/regression --split test --out TMP/worth";
    assertThat(Outcome.of(predict, temp).err()).contains("--other-run");
    Outcome.of(predict + " --other-run --device cpu --json", temp).json();
    try (SparkSession spark = spark()) {
      assertThat(spark.read().parquet(temp + "/worth").collectAsList())
          .hasSize(20)
          .allSatisfy(
              row ->
                  assertThat(row.getFloat(3))
                      .isCloseTo(100 * label((int) row.getLong(1)), within(10f)));
    }
  }

  @Test
  void wrongFlagsAreRefused() {
    assertRefused("--split test", "either --out or --table");
    assertRefused("--out TMP/x --all-of sign", "learned labels of [user]");
    assertRefused("--out TMP/x --all-of users", "no node type 'users'");
    assertRefused("--out TMP/x --as-of 2019-01-01", "later than the seeds' time");
    assertRefused("--out TMP/x --fanout 2,2 --type-fanout sign:shown_to:user=1,1", "1 layers");
    assertRefused("--table scores", "ends with this command");
    assertThat(temp.resolve("x")).doesNotExist();
  }

  @Test
  void aFailedJobOrAForeignFolderLosesNothing() throws IOException {
    try (SparkSession spark = spark()) {
      String out = temp + "/kept/rows";
      StagedOutput.folder(spark, out, false).write(spark.range(3).toDF(), 3);
      Dataset<Row> failing = spark.range(9).selectExpr("if(id < 8, id, raise_error('no')) AS id");
      assertThatThrownBy(() -> StagedOutput.folder(spark, out, true).write(failing, 9))
          .hasStackTraceContaining("no");
      assertThatThrownBy(
              () -> StagedOutput.folder(spark, out, true).write(spark.range(8).toDF(), 9))
          .hasMessageContaining("lacks some of the 9 rows");
      assertThat(spark.read().parquet(out).count()).isEqualTo(3);
      assertThat(temp.resolve("kept").toFile().list()).containsExactly("rows");
      assertThatThrownBy(() -> StagedOutput.folder(spark, temp + "/graph", true))
          .hasMessageContaining("not replaced");

      StagedOutput.table(spark, "scores", false).write(spark.range(3).toDF(), 3);
      assertThatThrownBy(() -> StagedOutput.table(spark, "scores", false))
          .hasMessageContaining("--overwrite");
      StagedOutput.table(spark, "scores", true).write(spark.range(5).toDF(), 5);
      assertThat(spark.table("scores").count()).isEqualTo(5);
    }
  }
}
