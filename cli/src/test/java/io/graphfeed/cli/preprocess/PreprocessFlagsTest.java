package io.graphfeed.cli.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Outcome;
import io.graphfeed.cli.demo.DemoTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreprocessFlagsTest {
  private static final String EXAMPLE = "TMP/papers.yaml";

  @TempDir static Path temp;

  private static Outcome run(String line) {
    return Outcome.of("preprocess " + line, temp);
  }

  @BeforeAll
  static void writeTables() throws IOException {
    Files.writeString(temp.resolve("e.csv"), "u,m,w,t\na,x,1,5\nb,x,2,6\nb,y,oops,7\n");
    Files.writeString(temp.resolve("later.csv"), "src,dst\nc,x\n");
    Files.writeString(temp.resolve("m.csv"), "id,size\nx,1.5\ny,2\nz,3\n");
    Files.copy(Path.of("../examples/papers.yaml"), temp.resolve("papers.yaml"));
    new DemoTables().writeTo(temp.resolve("tables"));
  }

  @Test
  void flagsBuildABipartiteGraphThenAddToItAndReuseIt() throws IOException {
    Outcome built =
        run(
            "--edges TMP/e.csv --src u --dst m --src-type user --dst-type movie --undirected"
                + " --weight w --time t --bad-rows reject --format csv --strategy sql"
                + " --nodes TMP/m.csv --node-type movie --out file://TMP/first --json");
    JsonNode dataset = built.json();
    assertThat(dataset.get("node_types")).hasToString("{\"movie\":3,\"user\":2}");
    assertThat(dataset.get("edge_types"))
        .hasToString("{\"movie:rev_edge:user\":2,\"user:edge:movie\":2}");
    assertThat(dataset.get("edge_features").toString()).contains("weight", "timestamp");
    assertThat(built.err())
        .contains("s  Committing", "4 edges", "edges/s", "Rejected rows: 1")
        .doesNotContain("\r");
    assertThat(Path.of(built.err().replaceFirst("(?s).*; see ", "").strip()))
        .content()
        .contains("oops");

    JsonNode added =
        run("--add --nodes TMP/m.csv --node-type movie --features size --feature-name area"
                + " --feature-dtype bfloat16 --out TMP/first --json")
            .json();
    assertThat(added.get("features").toString()).contains("area", "bfloat16");

    JsonNode later =
        run("--edges TMP/later.csv --src-type user --dst-type movie --reuse TMP/first"
                + " --out TMP/second --json")
            .json();
    assertThat(later.get("node_types")).hasToString("{\"movie\":3,\"user\":3}");
  }

  @Test
  void theExampleJobRunsAndFlagsOverrideIt() throws IOException {
    JsonNode dataset = run(EXAMPLE + " --split 1,0,0 --no-dgl --out TMP/papers --json").json();
    assertThat(dataset.at("/edge_types/paper:cites:paper").asInt()).isEqualTo(16_786);
    assertThat(dataset.at("/tasks/node_classification/seeds/train").asInt()).isEqualTo(2000);
    assertThat(temp.resolve("papers/metadata.yaml")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        EXAMPLE + " --dedup | set it there",
        EXAMPLE + " --weight 2 | no effect",
        "--edges TMP/e.csv --nodes TMP/m.csv --src-type a --node-type b | --node-type must",
        "--add --nodes TMP/m.csv --time t | --time needs --edges",
        "--edges TMP/e.csv --time-unit weeks | such as days"
      })
  void aFlagThatWouldDoNothingIsRefused(String flags, String cause) {
    Outcome outcome = run(flags + " --out TMP/unused");
    assertThat(outcome.err()).contains(cause);
    assertThat(outcome.status()).isEqualTo(2);
  }
}
