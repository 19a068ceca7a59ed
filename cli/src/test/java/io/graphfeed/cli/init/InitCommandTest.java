package io.graphfeed.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
  @TempDir Path temp;

  @Test
  void aFileIsReplacedOnlyOnRequestAndOnlyByAWholeJob() throws IOException {
    Files.writeString(temp.resolve("users.csv"), "id,age\n1,30\n2,40\n");
    Files.writeString(temp.resolve("orders.csv"), "id,user_id\n1,2\n2,2\n");
    Path job = Files.writeString(temp.resolve("job.yaml"), "mine");

    assertThat(Outcome.of("init TMP --out TMP/job.yaml", temp).err()).contains("--overwrite");
    assertThat(Outcome.of("init TMP/none --out TMP/job.yaml --overwrite", temp).err())
        .contains("no such file");
    assertThat(job).hasContent("mine");

    JsonNode report = Outcome.of("init TMP --out TMP/job.yaml --overwrite --json", temp).json();
    assertThat(report.get("references").asInt()).isEqualTo(1);
    assertThat(job).content().contains("path: orders.csv", "user_id: users");
  }
}
