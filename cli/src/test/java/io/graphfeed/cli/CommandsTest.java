package io.graphfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.bench.SyntheticGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  @TempDir static Path temp;
  private static JsonNode demo;

  private static Outcome run(String line) {
    return Outcome.of(line, temp);
  }

  @BeforeAll
  static void runTheDemo() throws IOException {
    demo = run("demo --out TMP/papers --json").json();
    Files.writeString(temp.resolve("e.txt"), "a;b\nb;c\na;b\nc;zz\n");
    Files.writeString(temp.resolve("n.txt"), "name;x;y;kind\nc;3;3,5;u\na;1;1,5;v\nb;2;2,5;-\n");
  }

  @Test
  void loadGivesOneChecksumForAnyThreadsAndExecutors() throws IOException {
    String load =
        "load TMP/papers --fanout 10,10 --batch-size 64 --epochs 2 --checksum --json --device cpu ";
    for (String how :
        new String[] {"--threads 1", "--threads 4", "--executors 1", "--executors 2"}) {
      Outcome outcome = run(load + how);
      assertThat(outcome.json().get("checksum")).as(how).isEqualTo(demo.at("/load/checksum"));
      assertThat(outcome.json().at("/epochs/1/batches").asInt()).isEqualTo(26);
      assertThat(outcome.err()).contains("26/26", "batches/s", "nodes/batch", "cpu (as requested)");
    }
  }

  @Test
  void preprocessFlagsReachTheJobAndDumpWritesEachBatch() throws IOException {
    JsonNode dataset =
        run("preprocess --edges TMP/e.txt --nodes TMP/n.txt --no-header --node-header --id name"
                + " --features x,2 --feature-dtype float64 --label kind --null - --undirected --dedup"
                + " --missing-nodes drop --split 1,0,0 --src-type city --out TMP/small --json")
            .json();
    assertThat(dataset.get("edge_types")).hasToString("{\"city:edge:city\":4}");
    assertThat(dataset.get("features"))
        .hasToString("{\"feat\":{\"shape\":[3,2],\"dtype\":\"float64\"}}");
    assertThat(dataset.at("/tasks/node_classification/seeds/train").asInt()).isEqualTo(2);
    assertThat(dataset.get("rejected_rows").asInt()).isEqualTo(1);

    run("load TMP/small --fanout=-1,2 --batch-size 1 --epochs 2 --dump TMP/dump --json").json();
    try (Stream<Path> files = Files.list(temp.resolve("dump"));
        ZipFile last = new ZipFile(temp.resolve("dump/batch-00003.npz").toFile())) {
      assertThat(files).hasSize(4);
      assertThat(last.stream().map(ZipEntry::getName).map(name -> name.replace(".npy", "")))
          .containsExactlyInAnyOrder(
              "seeds",
              "labels",
              "nodes",
              "seed_positions",
              "feat",
              "indptr_0",
              "indices_0",
              "indptr_1",
              "indices_1");
    }
  }

  @Test
  void verifyNamesTheDamagedFile() throws IOException {
    SyntheticGraph.write(temp.resolve("damaged"), 0.001, false);
    assertThat(run("verify TMP/damaged --json").json().get("ok").asBoolean()).isTrue();
    Path file;
    try (Stream<Path> files = Files.walk(temp.resolve("damaged"))) {
      file = files.filter(path -> path.endsWith("indices.npy")).findAny().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(file);
    bytes[9000] ^= 1;
    Files.write(file, bytes);
    for (String command : new String[] {"verify", "load"}) {
      Outcome outcome = run(command + " TMP/damaged");
      assertThat(outcome.status()).isEqualTo(1);
      assertThat(outcome.err()).contains(file.toString(), "checksum");
    }
  }

  @Test
  void helpIsAlsoACommand() {
    assertThat(run("help")).isEqualTo(run("--help"));
    assertThat(run("help train")).isEqualTo(run("train --help"));
    assertThat(run("help train").out()).contains("--checkpoint").doesNotContain("'none'");
  }

  @Test
  void oneBatchIsSingular() {
    assertThat(run("load TMP/papers --device cpu --batch-size 2000").out())
        .contains(": 1 batch in ");
  }

  @Test
  void benchReportsARowPerSetup() throws IOException {
    JsonNode report = run("bench --scale 0.001 --seconds 0 --device cpu --json").json();
    assertThat(report.get("edges").asInt()).isEqualTo(62_000);
    assertThat(report.findValuesAsText("features_on")).containsExactly("none", "cpu");
    assertThat(report.at("/rows/1/nodes_per_batch").asDouble()).isBetween(200.0, 2500.0);
  }

  @Test
  void benchGeneratesAGraphWithWeightsAndTimes() throws IOException {
    assertThat(run("bench --generate-only").err()).contains("needs --out");
    run("bench --generate-only --scale 0.001 --degree 4 --width 3 --out TMP/sparse");
    assertThat(run("verify TMP/sparse --json").json().get("ok").asBoolean()).isTrue();
    JsonNode dataset = run("inspect TMP/sparse --json").json();
    assertThat(dataset.at("/edge_types/node:edge:node").asInt()).isEqualTo(10_000);
    String load = "load TMP/sparse --device cpu --fanout -1 --weighted --json --as-of ";
    String edges = "/epochs/0/edges_per_batch";
    assertThat(run(load + 1250).json().at(edges).asDouble())
        .isPositive()
        .isLessThan(run(load + 2500).json().at(edges).asDouble());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | lod TMP | graphfeed load",
        "2 | sample TMP | there is no command 'sample'",
        "2 | load TMP/papers --fanout 15 10 | '10' belongs to no flag",
        "2 | load TMP/papers --device gpu | --device is one of auto, cpu, cuda, not 'gpu'",
        "2 | load TMP/papers --dump TMP/x --dump-views coo,x | coo, original-ids, not 'x'",
        "2 | preprocess edges.csv --out TMP/x | put --edges or --nodes before it",
        "2 | load TMP/papers --fanout x | 'x' is not an int",
        "2 | load TMP/papers --fanout 3,-2 | not -2",
        "2 | load TMP/papers --features nope | no feature 'nope'",
        "2 | load TMP/papers --device cpu --graph-on gpu | conflict",
        "2 | load TMP/papers --graph-on disk | place it on cpu",
        "2 | load TMP/papers --features-on ssd | not 'ssd'",
        "2 | load TMP/papers --features-on nope=disk | 'nope' has a placement",
        "2 | load TMP/papers --mode cuda-cuda | cpu-pinned-cuda",
        "2 | load TMP/papers --mode cuda-cuda-cpu | conflict",
        "2 | load TMP/papers --mode cpu-cpu-cpu --device cuda | conflicts with --device",
        "2 | load TMP/papers --num-cpu-cached-features=-1 | 0 or more",
        "2 | load TMP/papers --cpu-cache-bytes 1.5 | such as 512m",
        "2 | load TMP/papers --cpu-cache-bytes 1g --num-cpu-cached-features 5 | conflicts",
        "2 | load TMP/papers --cpu-feature-cache-policy fifo | s3-fifo",
        "2 | load TMP/papers --lookahead 64 | 0 to 63",
        "2 | replay TMP/papers --shares 0.5,2 | at most 1",
        "2 | load TMP/papers --master local | --executors",
        "2 | preprocess --out TMP/x | --edges",
        "2 | preprocess --out TMP/x --edges TMP/e.txt --label 2 | --label needs --nodes",
        "2 | preprocess TMP/m.yaml --out TMP/x --no-header | no effect",
        "2 | preprocess --out TMP/x --edges TMP/e.txt --memory lots | --memory",
        "2 | demo --tables TMP/x --out TMP/y | conflicts with --out",
        "2 | demo --overwrite | needs --out",
        "1 | demo --out TMP/papers | --overwrite",
        "1 | demo --tables TMP/e.txt | cannot write the tables",
        "1 | inspect TMP/nothing | no such folder",
        "1 | preprocess --out TMP/x --edges TMP/nothing | no such file",
        "1 | preprocess --out TMP --edges TMP/e.txt --no-header --overwrite | not a graphfeed dataset",
        "1 | preprocess --out TMP/papers --edges TMP/e.txt --no-header | --overwrite",
        "1 | preprocess --out TMP/x --edges TMP/e.txt --nodes TMP/n.txt --no-header"
            + " --node-header --id name | 'zz'"
      })
  void aMistakePrintsItsCauseAndNoStack(int status, String line, String cause) {
    Outcome outcome = run(line);
    assertThat(outcome.err()).contains(cause).doesNotContain("\tat ", "Exception");
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.status()).isEqualTo(status);
  }
}
