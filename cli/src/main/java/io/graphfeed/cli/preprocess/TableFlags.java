package io.graphfeed.cli.preprocess;

import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.flags.TextFileOptions;
import io.graphfeed.preprocess.FileTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags of {@code preprocess} that say how its input files are written. */
final class TableFlags {
  @Option(
      names = "--format",
      paramLabel = "NAME",
      description =
          "Read the tables as csv, parquet, orc, jsonl, mtx or npy. Default: worked out per"
              + " table.")
  private @Nullable String format;

  @Mixin private final CommandSpec text = OptionFlags.of(TextFileOptions.ALL);

  @Option(
      names = "--node-header",
      negatable = true,
      description = "Say whether the node table has a header line. Default: as --header says.")
  private @Nullable Boolean nodeHeader;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description =
          "Read this marker, such as \\N, as a missing value. Default: only an empty cell"
              + " is missing.")
  private @Nullable String nullMarker;

  @Option(
      names = "--decimal-comma",
      negatable = true,
      description = "Say whether numbers are written like 0,5. Default: worked out per file.")
  private @Nullable Boolean decimalComma;

  FileTable nodeTable(String path) {
    return nodeHeader == null ? table(path) : table(path).header(nodeHeader);
  }

  FileTable table(String path) {
    FileTable table = TextFileOptions.table(OptionFlags.typed(text, TextFileOptions.ALL), path);
    Optional.ofNullable(format).ifPresent(table::format);
    Optional.ofNullable(nullMarker).ifPresent(table::nullMarker);
    Optional.ofNullable(decimalComma).ifPresent(table::decimalComma);
    return table;
  }
}
