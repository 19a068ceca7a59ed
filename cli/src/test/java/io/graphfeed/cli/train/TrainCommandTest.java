package io.graphfeed.cli.train;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Main;
import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.RandomTypedGraph;
import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Model.CommandSpec;

class TrainCommandTest {
  private static final String JOB =
      """
      nodes:
        - type: user
          path: users.csv
          id: id
          features: [{name: x, columns: [a, b], dtype: float16}]
          tasks:
            - {name: kind, kind: classification, label: kind}
            - {name: price, kind: regression, label: a, split: [1, 0, 0]}
            - {name: some, kind: seeds}
        - {type: item}
      edges:
        - type: user:buys:item
          path: buys.csv
          time: day
          reverse: bought_by
          tasks: [{name: links, kind: link_prediction}]
      """;
  private static final String BATCHES =
      " TMP/shop --fanout 3,3 --batch-size 16 --device cpu --json ";
  private static final String TRAIN = "train --hidden 8 --model-threads 1" + BATCHES;

  @TempDir static Path temp;

  private static Outcome run(String line) {
    return Outcome.of(line, temp);
  }

  @BeforeAll
  static void writeDatasets() throws IOException {
    List<String> users = new ArrayList<>(List.of("id,a,b,kind"));
    List<String> buys = new ArrayList<>(List.of("user,item,day"));
    IntStream.range(0, 90)
        .forEach(i -> users.add(Output.format("u%d,%d,%d,k%d", i, i % 2, i % 5, i % 2)));
    IntStream.range(0, 300).forEach(i -> buys.add(Output.format("u%d,i%d,%d", i % 90, i % 14, i)));
    Files.write(temp.resolve("users.csv"), users);
    Files.write(temp.resolve("buys.csv"), buys);
    Files.writeString(temp.resolve("shop.yaml"), JOB);
    run("preprocess TMP/shop.yaml --no-dgl --out TMP/shop --json").json();
    try (DatasetWriter writer = DatasetWriter.begin(temp.resolve("bare"), false)) {
      var unused = new RandomTypedGraph(writer, 1, 10);
      writer.commit("bare", 0, Map.of());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--num-cpu-cached-features 20", "--executors 2 --barrier"})
  void theJsonIsThatOfLoadWithScores(String how) throws IOException {
    Outcome outcome = run(TRAIN + "--epochs 2 --checksum " + how);
    JsonNode trained = outcome.json();
    JsonNode loaded =
        run("load" + BATCHES + "--epochs 2 --checksum --remainder empty " + how).json();
    assertThat(keys(trained)).containsExactlyElementsOf(keys(loaded, "test_accuracy"));
    assertThat(keys(trained.at("/epochs/1")))
        .containsExactlyElementsOf(keys(loaded.at("/epochs/1"), "loss", "validation_accuracy"));
    for (String key :
        List.of("/checksum", "/shares", "/epochs/1/batches", "/epochs/1/nodes_per_batch")) {
      assertThat(trained.at(key)).as(key).isEqualTo(loaded.at(key));
    }
    assertThat(outcome.err())
        .contains("nodes/batch", "epoch 1: loss", "item: no features, so its in-degree")
        .contains(how.contains("cached") ? "missed RAM" : "device of executor");
  }

  private static List<String> keys(JsonNode object, String... more) {
    List<String> keys = new ArrayList<>();
    object.fieldNames().forEachRemaining(keys::add);
    keys.addAll(List.of(more));
    return keys;
  }

  @Test
  void aCheckpointGoesOnToMoreEpochsButNotToOtherFlags() throws IOException {
    run(TRAIN + "--epochs 2 --checkpoint TMP/run").json();
    Outcome resumed = run(TRAIN + "--checkpoint TMP/run --threads 1 --features-on disk");
    JsonNode unbroken = run(TRAIN).json();
    assertThat(resumed.err()).contains("resuming at batch 0 of epoch 2");
    assertThat(resumed.json().findValues("loss"))
        .hasSize(10)
        .isEqualTo(unbroken.findValues("loss"));
    assertThat(resumed.json().get("test_accuracy").asDouble()).isGreaterThan(0.9);
    Outcome other = run(TRAIN + "--checkpoint TMP/run --expand new");
    assertThat(other.status()).isEqualTo(2);
    assertThat(other.err()).contains("its --expand is all, and this run's is new");
  }

  @Test
  void aCheckpointRecordsTheOptionsOfTime() throws IOException {
    String train = TRAIN + "--epochs 1 --checkpoint TMP/timed --as-of 200 ";
    run(train + "--window 50").json();
    assertThat(run(train + "--window 50 --prefetch 1").status()).isZero();
    assertThat(run(train + "--window 60").err()).contains("--window is 50, and this run's is 60");
    assertThat(run(train + "--window 50 --equal-times exclude").err())
        .contains("its --equal-times is unset, and this run's is exclude");
  }

  @Test
  void scoresAreNamedByTheirMetricAndNullWithNoSplit() throws IOException {
    Outcome outcome = run(TRAIN + "--task price --epochs 1 --as-of 200");
    assertThat(outcome.json().get("test_rmse").isNull()).isTrue();
    assertThat(outcome.json().at("/epochs/0/validation_rmse").isNull()).isTrue();
    assertThat(outcome.err()).contains("item: no features, so a constant");
  }

  @Test
  void everyFlagOfLoadIsKnownAndTheHelpListsThoseThatApply() {
    CommandSpec main = Main.commandLine().getCommandSpec();
    assertThat(main.subcommands().get("train").getCommandSpec().optionsMap().keySet())
        .containsAll(main.subcommands().get("load").getCommandSpec().optionsMap().keySet());
    assertThat(run("train --help").out())
        .contains("--fanout", "--dropout")
        .doesNotContain("--negatives", "--dump");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TMP/bare                                 | 1 | no labels to learn; preprocess it with
          TMP/shop --task links                    | 1 | is link_prediction, and this model learns
          TMP/shop --task some                     | 1 | task 'some' has no labels
          TMP/shop --task knd                      | 2 | did you mean 'kind'
          TMP/shop --negatives 2                   | 2 | train takes no --negatives
          TMP/shop --dump TMP/dump                 | 2 | train takes no --dump
          TMP/shop --split test                    | 2 | no other --split
          TMP/shop --features-on none              | 2 | the model reads the features
          TMP/shop --ranks 2 --rank 0              | 2 | use --executors
          TMP/shop --start-epoch 1                 | 2 | resumes from --checkpoint
          TMP/shop --checkpoint-every 5            | 2 | needs --checkpoint
          TMP/shop --checkpoint file:///run        | 2 | not a URI
          TMP/shop --checkpoint TMP/users.csv      | 1 | is not a checkpoint
          TMP/shop --checkpoint TMP                | 1 | cannot read the checkpoint
          TMP/shop --dropout 1                     | 2 | below 1, not 1.0
          TMP/shop --lr NaN                        | 2 | the learning rate is above 0
          TMP/shop --hidden 100000                 | 2 | lower the hidden size
          TMP/shop --epochs 0                      | 2 | epochs is 1 or more
          TMP/shop --max-batches 0                 | 2 | an epoch has no batch
          """)
  void aMistakeGetsItsCauseAndNoTrace(String arguments, int status, String message) {
    Outcome outcome = run("train " + arguments);
    assertThat(outcome.err()).contains(message).doesNotContain("\tat ");
    assertThat(outcome.status()).isEqualTo(status);
    assertThat(outcome.out()).isEmpty();
  }
}
