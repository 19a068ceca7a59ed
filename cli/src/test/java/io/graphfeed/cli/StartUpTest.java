package io.graphfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.bench.SyntheticGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case is a JVM of its own, with Spark on its class path. */
class StartUpTest {
  @TempDir static Path temp;

  @BeforeAll
  static void writeAGraph() {
    SyntheticGraph.write(temp.resolve("graph"), 0.0001, false);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--help", "inspect graph", "verify graph", "load graph"})
  void loadsNoClassOfSpark(String line) throws IOException, InterruptedException {
    assertThat(classesLoadedBy(line))
        .filteredOn(entry -> entry.matches("(org\\.apache\\.(spark|hadoop)|scala)\\..*"))
        .isEmpty();
  }

  // That cache's keys ask who the user is, which fails from Java 23.
  @Test
  void readsALocalFileOfSeedsPastHadoopsCacheOfFileSystems()
      throws IOException, InterruptedException {
    Files.writeString(temp.resolve("seeds.txt"), "1\n2\n");
    assertThat(classesLoadedBy("load graph --seeds seeds.txt"))
        .filteredOn(entry -> entry.contains("FileSystem$Cache$Key"))
        .isEmpty();
  }

  private static List<String> classesLoadedBy(String line)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(temp, "classes", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=" + log.getFileName() + ":none",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(line.split(" ")));
    Process process =
        new ProcessBuilder(command).directory(temp.toFile()).redirectErrorStream(true).start();
    List<String> output = process.inputReader().lines().toList();

    assertThat(process.waitFor()).as(String.join("\n", output)).isZero();
    List<String> loaded = Files.readAllLines(log);
    assertThat(loaded).anyMatch(entry -> entry.startsWith(Main.class.getName()));
    return loaded;
  }
}
