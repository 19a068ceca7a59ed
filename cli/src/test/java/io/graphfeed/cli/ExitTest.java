package io.graphfeed.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.cli.bench.SyntheticGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExitTest {
  @Test
  void theJvmEndsAfterBarrierTasksOnSparkSubmitsLocalMaster(@TempDir Path temp)
      throws IOException, InterruptedException {
    SyntheticGraph.write(temp.resolve("graph"), 0.0001, false);
    Path log = temp.resolve("log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + Path.of("src/main/config/jvm.options").toAbsolutePath(),
                "-XX:TieredStopAtLevel=1",
                "-Dspark.master=local[2]",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of("load graph --device cpu --executors 2 --barrier".split(" ")));
    Process process =
        new ProcessBuilder(command)
            .directory(temp.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(process.waitFor(3, MINUTES)).as("the JVM has ended").isTrue();
      assertThat(process.exitValue()).as(Files.readString(log)).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
