package io.graphfeed.djl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.Shape;
import ai.djl.util.Utils;
import io.graphfeed.dataset.internal.memory.LibraryFolder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DjlStartTest {
  private static final String OF_AN_IMAGE = "2.6.0a0+df5bbc0";

  public static void main(String[] arguments) {
    try (NDManager manager = Djl.newManager()) {
      System.out.println("sum " + manager.ones(new Shape(3)).sum().getFloat());
      System.out.println("version " + System.getenv("PYTORCH_VERSION"));
      System.out.println("cache " + Utils.getCacheDir());
    }
  }

  @Test
  void itIgnoresPythonsVersionAndUnpacksToTheUsersOwnFolder() throws Exception {
    ProcessBuilder child =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            DjlStartTest.class.getName());
    child.environment().put("PYTORCH_VERSION", OF_AN_IMAGE);
    child.environment().remove("DJL_CACHE_DIR");
    Process process = child.redirectErrorStream(true).start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("sum 3.0", "version " + OF_AN_IMAGE, "cache " + LibraryFolder.get());
  }
}
