package io.graphfeed.cli.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.djl.GraphSage;
import io.graphfeed.djl.Predictor;
import io.graphfeed.djl.SparkTrainer;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Subgraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each user has one earlier edge from a sign, which shows the user's label four times in five, and
 * three later edges that always show it. So a model that scores above 0.8 has seen the future.
 * There are only two signs, so a batch holds each of them at many times.
 */
class TrainByTimeTest {
  private static final String JOB =
      """
      nodes:
        - type: user
          path: users.csv
          id: id
          time: day
          tasks: [{name: kind, kind: classification, label: kind, split: {time: [1000, 1500]}}]
        - {type: sign, path: signs.csv, id: id, features: [{name: x, columns: [value]}]}
      edges:
        - {type: "sign:shown_to:user", path: shown.csv, src: sign, dst: user, time: day}
      """;
  private static final String TRAIN =
      "train TMP/graph --fanout 4,4 --batch-size 30 --hidden 8 --dropout 0 --lr 0.02 --epochs 20"
          + " --model-threads 1 --device cpu --json ";

  @TempDir static Path temp;

  private static int label(int user) {
    return user % 2;
  }

  private static int earlierSign(int user) {
    return user % 5 == 0 ? 1 - label(user) : label(user);
  }

  @BeforeAll
  static void writeDataset() throws IOException {
    List<String> users = new ArrayList<>(List.of("id,day,kind"));
    List<String> shown = new ArrayList<>(List.of("sign,user,day"));
    for (int user = 0; user < 200; user++) {
      users.add(Output.format("%d,%d,%d", user, 10 * user + 5, label(user)));
      shown.add(Output.format("%d,%d,%d", earlierSign(user), user, 10 * user + 4));
      shown.addAll(
          Collections.nCopies(3, Output.format("%d,%d,%d", label(user), user, 10 * user + 6)));
    }
    Files.write(temp.resolve("users.csv"), users);
    Files.write(temp.resolve("signs.csv"), List.of("id,value", "0,-1", "1,1"));
    Files.write(temp.resolve("shown.csv"), shown);
    Files.writeString(temp.resolve("job.yaml"), JOB);
    Outcome.of("preprocess TMP/job.yaml --no-dgl --out TMP/graph --json", temp).json();
  }

  @ParameterizedTest
  @CsvSource({"'', 0.8", "--executors 2, 0.8", "--temporal off, 1"})
  void theScoresAreThoseOfThePastUnlessTimeIsOff(String flags, double accuracy) throws IOException {
    JsonNode result = Outcome.of((TRAIN + flags).strip(), temp).json();
    assertThat(result.at("/epochs/19/validation_accuracy").asDouble()).isEqualTo(accuracy);
    assertThat(result.get("test_accuracy").asDouble()).isEqualTo(accuracy);
    // No model that reads only the earlier sign has a cross-entropy below 0.5.
    assertThat(result.at("/epochs/19/loss").asDouble() > 0.45).isEqualTo(accuracy < 1);
  }

  @Test
  void predictionsReadThePastOrAreRefused() throws IOException {
    Outcome.of(TRAIN + "--checkpoint TMP/model", temp).json();
    GraphSage model = GraphSage.load(temp.resolve("model"));
    try (GraphDataset data = GraphDataset.open(temp.resolve("graph"));
        SparkSession spark =
            SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .getOrCreate()) {
      Supplier<LoaderBuilder> options =
          () -> Loader.on(data).device(Device.CPU).sample(Sampler.neighbor(4, 4));
      assertUsersGet(
          TrainByTimeTest::earlierSign,
          50,
          SparkTrainer.predict(spark, model, options.get().test(), 1).collectAsList());
      assertUsersGet(
          TrainByTimeTest::label,
          200,
          SparkTrainer.predict(spark, model, options.get().allNodes().asOf(2000), 1)
              .collectAsList());

      LoaderBuilder oneList =
          options.get().test().sample(Sampler.neighbor(4, 4).subgraph(Subgraph.BIDIRECTIONAL));
      assertThatThrownBy(() -> SparkTrainer.predict(spark, model, oneList, 1))
          .hasMessageContaining("must be directional");

      LoaderBuilder timeless = options.get().allNodes();
      assertThatThrownBy(() -> SparkTrainer.predict(spark, model, timeless, 1))
          .hasMessageContaining("asOf");
      try (Loader loader = timeless.build();
          Predictor predictor = model.on(data)) {
        assertThatThrownBy(() -> predictor.predict(loader.epoch(0).iterator().next()))
            .hasMessageContaining("asOf");
      }
    }
  }

  private static void assertUsersGet(IntUnaryOperator expected, int count, List<Row> rows) {
    assertThat(rows)
        .filteredOn(row -> row.getString(0).equals("user"))
        .hasSize(count)
        .allSatisfy(
            row -> {
              List<Float> logits = row.getList(3);
              assertThat(logits.indexOf(Collections.max(logits)))
                  .isEqualTo(expected.applyAsInt(Integer.parseInt(row.getString(1))));
            });
  }
}
