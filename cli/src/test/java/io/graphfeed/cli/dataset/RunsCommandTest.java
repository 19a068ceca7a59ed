package io.graphfeed.cli.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.cli.Main;
import io.graphfeed.cli.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunsCommandTest {
  private static final String PREPROCESS =
      "preprocess --edges TMP/edges.csv --nodes TMP/nodes.csv --features x --label y"
          + " --split 1,0,0 --out TMP/g --overwrite --json";
  private static final String TRAIN =
      "train TMP/g --fanout 2 --hidden 4 --model-threads 1 --device cpu --json --checkpoint TMP/c";

  @TempDir Path temp;

  private Outcome run(String line) {
    return Outcome.of(line, temp);
  }

  private void writeTables(String edges) throws IOException {
    Files.writeString(temp.resolve("nodes.csv"), "id,x,y\na,1,no\nb,2,yes\nc,3,no\n");
    Files.writeString(temp.resolve("edges.csv"), "src,dst\n" + edges);
  }

  @Test
  void aReplacedRunIsListedOpenedResumedRestoredAndDropped() throws IOException {
    writeTables("a,b\n");
    run(PREPROCESS).json();
    run(TRAIN + " --epochs 1").json();
    writeTables("a,b\nb,c\n");
    run(PREPROCESS).json();

    JsonNode runs = run("runs TMP/g --json").json().get("runs");
    assertThat(runs.findValuesAsText("edges")).containsExactly("2", "1");
    String old = runs.get(1).get("id").asText();
    assertThat(run("inspect TMP/g --json --run " + old).json().get("edges").asInt()).isOne();
    assertThat(run("verify TMP/g --run " + old).status()).isZero();
    Outcome resumed = run(TRAIN + " --epochs 2");
    assertThat(resumed.json().get("epochs")).hasSize(2);
    assertThat(resumed.err()).contains("Reading run " + old);

    assertThat(run("restore TMP/g " + old).out()).contains(old + "  current");
    assertThat(run("inspect TMP/g --json").json().get("edges").asInt()).isOne();
    run(PREPROCESS + " --keep-runs 0").json();
    assertThat(run("runs TMP/g --json").json().get("runs")).hasSize(1);
    assertThat(run(TRAIN + " --epochs 3").err()).contains("its dataset is version " + old);
    assertThat(run("restore TMP/g " + old).err()).contains("keeps no run");
  }

  /** One process for both, since it takes seconds to start. */
  @Test
  void everyPartFollowsTheUmaskAndAFullStdoutIsAFailure() throws Exception {
    writeTables("a,b\n");
    Path log = temp.resolve("log");
    List<String> java =
        List.of(
            "sh",
            "-c",
            "umask 002 && exec \"$@\"",
            "sh",
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of("src/main/config/jvm.options").toAbsolutePath(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());
    Stream<String> arguments = Stream.of(PREPROCESS.replace("TMP/", "").split(" "));
    Process process =
        new ProcessBuilder(Stream.concat(java.stream(), arguments).toList())
            .directory(temp.toFile())
            .redirectOutput(new File("/dev/full"))
            .redirectError(log.toFile())
            .start();
    assertThat(process.waitFor()).isOne();
    assertThat(log).content().contains("cannot write the result to standard output");
    try (Stream<Path> parts = Files.walk(temp.resolve("g"))) {
      assertThat(parts.toList())
          .anyMatch(part -> part.toString().endsWith(".parquet"))
          .allSatisfy(
              part ->
                  assertThat(Files.getPosixFilePermissions(part))
                      .contains(PosixFilePermission.GROUP_WRITE));
    }
  }
}
