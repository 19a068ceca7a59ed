package io.graphfeed.loader.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a test class's main method in a process of its own. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Its output. It must succeed. */
  public static String run(
      Map<String, String> environment, List<String> options, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    ProcessBuilder child =
        new ProcessBuilder(java.toString(), "-cp", System.getProperty("java.class.path"));
    child.command().addAll(options);
    child.command().add(main.getName());
    child.command().addAll(List.of(arguments));
    child.environment().putAll(environment);
    Process process = child.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
