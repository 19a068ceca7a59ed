package io.graphfeed.cli.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.preprocess.EdgeOptions;
import io.graphfeed.preprocess.NodeOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** The flags that say how values are written, in a table of any format. */
final class NotationFlags {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--null-in",
      paramLabel = "COL=TEXT",
      description =
          "Read a marker as a missing value in one column, such as label=-1. With no TEXT,"
              + " labels such as -1 and NaN are classes. Default: none.")
  private List<String> markers = new ArrayList<>();

  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description =
          "Read times by a pattern such as 'd/M/yyyy H:mm', or as seconds. Default: worked out.")
  private @Nullable String timeFormat;

  @Option(
      names = "--thousands",
      paramLabel = "CHAR|space",
      description = "Read this character as the thousands separator. Default: worked out.")
  private @Nullable String thousands;

  void check() {
    // The builders refuse what else is wrong, but only once Spark has started.
    require(timeFormat == null || given().hasMatchedOption("--time"), "--time-format needs --time");
    require(
        thousands == null || thousands.equals("space") || thousands.length() == 1,
        "--thousands is one character or space, not '%s'",
        String.valueOf(thousands));
    for (String marker : markers) {
      require(marker.contains("="), "--null-in is COL=TEXT, such as label=-1, not '%s'", marker);
      String column = marker.substring(0, marker.indexOf('='));
      require(
          !isOfEdges(column) || !isNamedBy(column, "--id", "--features", "--label"),
          "--null-in %s could be for either table; use a job file, which has null_in for each",
          marker);
    }
  }

  EdgeOptions applyTo(EdgeOptions edges) {
    giveMarkers(true, edges::nullIn);
    if (timeFormat != null) {
      edges.timeFormat(timeFormat);
    }
    return thousands == null ? edges : edges.thousands(separator(thousands));
  }

  NodeOptions applyTo(NodeOptions nodes) {
    giveMarkers(false, nodes::nullIn);
    return thousands == null ? nodes : nodes.thousands(separator(thousands));
  }

  private static char separator(String text) {
    return text.equals("space") ? ' ' : text.charAt(0);
  }

  private void giveMarkers(boolean ofEdges, BiConsumer<String, String> table) {
    markers.stream()
        .map(marker -> marker.split("=", 2))
        .filter(parts -> isOfEdges(parts[0]) == ofEdges)
        .forEach(parts -> table.accept(parts[0], parts[1]));
  }

  private boolean isOfEdges(String column) {
    return !given().hasMatchedOption("--nodes")
        || isNamedBy(column, "--src", "--dst", "--weight", "--time");
  }

  private boolean isNamedBy(String column, String... flags) {
    return Arrays.stream(flags)
        .filter(given()::hasMatchedOption)
        .flatMap(flag -> given().matchedOption(flag).stringValues().stream())
        .anyMatch(column::equals);
  }

  private ParseResult given() {
    return command.commandLine().getParseResult();
  }
}
