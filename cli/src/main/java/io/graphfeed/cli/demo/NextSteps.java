package io.graphfeed.cli.demo;

import io.graphfeed.cli.output.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that the demo suggests, written so that a shell in this folder can run them. */
final class NextSteps {
  record Step(String command, String purpose) {}

  private NextSteps() {}

  /** {@code kept} is the dataset's folder, or null if the demo deleted it. */
  static List<Step> afterDemo(@Nullable Path kept) {
    String dataset = word(kept == null ? unusedFolder() : kept);
    List<Step> steps = new ArrayList<>();
    if (kept == null) {
      steps.add(step("demo --out " + dataset, "keep the dataset"));
    }
    steps.add(step("inspect " + dataset, "see what it holds"));
    steps.add(step("train " + dataset, "learn the topics with GraphSAGE"));
    steps.add(step("help preprocess", "use tables of your own"));
    return steps;
  }

  static List<Step> afterTables(Path folder) {
    String flags = String.join(" ", DemoTables.preprocessFlags(name -> word(folder.resolve(name))));
    return List.of(
        step("preprocess --out " + word(unusedFolder()) + " " + flags, "make a dataset"));
  }

  static String text(List<Step> steps) {
    int width = steps.stream().mapToInt(step -> step.command.length()).max().orElse(0);
    return steps.stream()
        .map(step -> Output.format("  %-" + width + "s  # %s%n", step.command, step.purpose))
        .collect(Collectors.joining("", "\nTry next:\n", ""));
  }

  private static Step step(String arguments, String purpose) {
    String launcher = System.getProperty("graphfeed.launcher", "graphfeed");
    return new Step(
        System.getProperty("graphfeed.command", quoted(launcher)) + " " + arguments, purpose);
  }

  private static Path unusedFolder() {
    Path folder = Path.of("papers");
    for (int number = 2; Files.exists(folder); number++) {
      folder = Path.of("papers-" + number);
    }
    return folder;
  }

  private static String word(Path path) {
    return quoted(path.toString().startsWith("-") ? "./" + path : path.toString());
  }

  private static String quoted(String word) {
    return word.matches("[\\w./+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
