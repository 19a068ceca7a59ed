package io.graphfeed.cli.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotationFlagsTest {
  @TempDir Path temp;

  @Test
  void eachFlagReachesItsTable() throws IOException {
    Files.writeString(temp.resolve("e.csv"), "src,dst,at\n0,1,03/04/2024\n1,-1,04/04/2024\n");
    Files.writeString(temp.resolve("n.csv"), "id,x,y\n0,-1,0\n1,\"1,234\",1\n2,3,-1\n");
    var dataset =
        Outcome.of(
                "preprocess --edges TMP/e.csv --dst dst --time at --time-format d/M/yyyy"
                    + " --nodes TMP/n.csv --features x --thousands , --label y --split 1,0,0"
                    + " --null-in y=-1 --null-in dst=-1 --missing-nodes drop --out TMP/out --json",
                temp)
            .json();
    assertThat(dataset.at("/tasks/node_classification/seeds/train").asInt()).isEqualTo(2);
    assertThat(dataset.at("/edge_types/node:edge:node").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--edges e --time-format d/M/yyyy | needs --time",
        "--edges e --null-in y | COL=TEXT",
        "--edges e --weight 2 --nodes n --features 1,2 --null-in 2=0 | either table",
        "job.yaml --thousands , | no effect"
      })
  void aFlagWithNoClearUseIsRefused(String flags, String cause) {
    Outcome outcome = Outcome.of("preprocess " + flags + " --out TMP/unused", temp);
    assertThat(outcome.err()).contains(cause);
    assertThat(outcome.status()).isEqualTo(2);
  }
}
