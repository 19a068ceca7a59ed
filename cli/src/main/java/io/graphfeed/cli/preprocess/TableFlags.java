package io.graphfeed.cli.preprocess;

import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.flags.TextFileOptions;
import io.graphfeed.preprocess.FileTable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that say how the files are written. */
final class TableFlags {
  @Option(
      names = "--format",
      paramLabel = "NAME",
      description = "csv, parquet, orc, jsonl, mtx or npy. Default: worked out per table.")
  private @Nullable String format;

  @Mixin private final CommandSpec text = OptionFlags.of(TextFileOptions.ALL);

  @Option(
      names = "--node-header",
      negatable = true,
      description = "Whether the node table has a header line. Default: as --header says.")
  private @Nullable Boolean nodeHeader;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A marker, such as \\N, that means a missing value.")
  private @Nullable String nullMarker;

  @Option(
      names = "--decimal-comma",
      negatable = true,
      description = "Whether numbers are written like 0,5.")
  private @Nullable Boolean decimalComma;

  FileTable nodeTable(String path) {
    return nodeHeader == null ? table(path) : table(path).header(nodeHeader);
  }

  FileTable table(String path) {
    FileTable table = TextFileOptions.table(OptionFlags.typed(text, TextFileOptions.ALL), path);
    if (format != null) {
      table.format(format);
    }
    if (nullMarker != null) {
      table.nullMarker(nullMarker);
    }
    if (decimalComma != null) {
      table.decimalComma(decimalComma);
    }
    return table;
  }
}
