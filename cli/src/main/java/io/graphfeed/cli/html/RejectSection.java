package io.graphfeed.cli.html;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.format.CheckedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The page's section on rejected rows: counts by reason and column, and a few examples. */
final class RejectSection {
  static final int MAX_REASONS = 100;

  private static final int EXAMPLES = 3;
  private static final int REASON_CHARS = 300;
  private static final Cause OTHER = new Cause("(other reasons)", "");

  private record Cause(String reason, String column) {}

  private static final class Group {
    long count;
    final List<Html> examples = new ArrayList<>();
  }

  private final Map<Cause, Group> groups = new LinkedHashMap<>();
  private long listed;

  private RejectSection() {}

  static Html of(GraphDataset data) {
    String path = data.manifest().rejects();
    long rows = data.rejectedRowCount();
    if (path == null) {
      return rows == 0
          ? Html.note("There are none.")
          : Html.note(rows, " rows were dropped on request. No file lists them.");
    }
    CheckedFile file = data.file(path);
    file.verify();
    RejectSection section = new RejectSection();
    try (MappingIterator<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).readValues(file.path().toFile())) {
      while (lines.hasNextValue()) {
        section.add(lines.nextValue());
      }
    } catch (IOException e) {
      throw DatasetException.damaged(file.path(), "cannot read the file: " + e.getMessage());
    }
    return section.html(path, rows);
  }

  private void add(JsonNode reject) {
    listed++;
    String value = reject.path("value").asText("");
    // A reason that quotes its value, whole or cut short, is still one reason.
    String reason =
        reject
            .path("reason")
            .asText("")
            .replace("'" + value + "'", "'…'")
            .replaceFirst("(?s)^'.*?' ", "'…' ");
    Cause cause =
        new Cause(
            reason.substring(0, Math.min(reason.length(), REASON_CHARS)),
            reject.path("column").asText(""));
    boolean fits = groups.size() < MAX_REASONS || groups.containsKey(cause);
    Group group = groups.computeIfAbsent(fits ? cause : OTHER, key -> new Group());
    if (group.count++ < EXAMPLES) {
      JsonNode row = reject.path("row");
      group.examples.add(
          Html.row(
              reject.path("file").asText(""),
              reject.path("line").isNumber() ? reject.path("line").asLong() : "",
              Html.of("<code>%s</code>", value),
              Html.of("<code>%s</code>", row.isTextual() ? row.asText() : row.toString())));
    }
  }

  private Html html(String path, long rows) {
    List<Html> counts = new ArrayList<>();
    List<Html> examples = new ArrayList<>();
    groups.entrySet().stream()
        .sorted(Comparator.comparingLong(entry -> -entry.getValue().count))
        .forEachOrdered(
            entry -> {
              Cause cause = entry.getKey();
              Group group = entry.getValue();
              counts.add(Html.row(cause.reason, cause.column, Html.share(group.count, listed)));
              examples.add(
                  Html.of(
                      "<details%s><summary>First examples: %s</summary>%s</details>\n",
                      examples.size() < EXAMPLES ? " open" : "",
                      cause.column.isEmpty()
                          ? cause.reason
                          : cause.reason + " (" + cause.column + ")",
                      Html.table(List.of("File", "#Line", "Value", "Row"), group.examples)));
            });
    return Html.of(
        "%s%s%s",
        Html.note(
            listed,
            " rows are listed in ",
            path,
            rows > listed ? Html.of(", and %s more were dropped on request.", rows - listed) : "."),
        Html.table(List.of("Reason", "Column", "Rows"), counts),
        examples);
  }
}
