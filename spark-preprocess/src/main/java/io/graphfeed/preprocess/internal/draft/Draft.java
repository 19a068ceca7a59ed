package io.graphfeed.preprocess.internal.draft;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job file in the making. */
final class Draft {
  /** The share of a column's rows that may go against a guess. */
  static final double TOLERANCE = 0.1;

  final List<DraftTable> tables = new ArrayList<>();

  /** The job's {@code defaults}, with their values in YAML. */
  final Map<String, String> defaults = new LinkedHashMap<>();

  /** What the user must hear of, even without reading the file. */
  final List<String> warnings = new ArrayList<>();

  /** What is in the source, and does not look like a table. */
  final List<String> ignored = new ArrayList<>();

  @Nullable String name;

  /** Where validation and test begin, if the source says. */
  List<String> split = List.of();

  @Nullable TimeUnit timeUnit;
  boolean guessesKeys;
  boolean guessesTimes = true;
  boolean rejectsRows;

  private final Path folder;

  /** {@code folder} is where the job file will be. */
  Draft(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
  }

  /** Adds a table under a name that is free, and that a node type may have. */
  DraftTable add(String wanted, @Nullable TableSource source, List<SourceColumn> columns) {
    String stem = wanted.replaceAll("[:*]|^$", "_");
    Set<String> taken = tables.stream().map(table -> table.type).collect(Collectors.toSet());
    String type = stem;
    for (int n = 2; taken.contains(type); n++) {
      type = stem + "_" + n;
    }
    DraftTable table = new DraftTable(type, source, columns);
    tables.add(table);
    return table;
  }

  void leaveOut(String table, GraphFeedException reason) {
    String message = Secrets.hide(String.valueOf(reason.getMessage()));
    warnings.add(
        table + " is left out: " + message.replaceFirst("^" + Pattern.quote(table + ": "), ""));
  }

  boolean isReferenced(DraftTable parent) {
    return tables.stream().flatMap(t -> t.links.stream()).anyMatch(link -> link.parent() == parent);
  }

  /** In YAML. It is relative only below the job's folder, since links can mislead a "..". */
  String path(String location) {
    String start = folder + "/";
    if (!location.startsWith(start)) {
      return YamlText.scalar(location);
    }
    String relative = location.substring(start.length());
    return YamlText.scalar(relative.contains(":") ? "./" + relative : relative);
  }

  static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }
}
