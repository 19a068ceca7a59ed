package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.FileTable;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Spellings;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;

/** Reads text with no Spark: each row as its values, joined by slashes. */
record TextFiles(Path folder) {
  static final Configuration CONF = new Configuration();
  static final List<Field> ENDS = List.of(Field.id(Field.SOURCE), Field.id(Field.DESTINATION));

  FileSplit write(String name, byte[] bytes) throws IOException {
    Path path = Files.write(folder.resolve(name), bytes);
    return FileSplit.whole(new InputFiles.File("file:" + path, bytes.length));
  }

  List<String> read(String text, List<Field> fields) throws IOException {
    return read(text, fields, table -> table);
  }

  List<String> read(String text, List<Field> fields, UnaryOperator<FileTable> options)
      throws IOException {
    TextOptions chosen = options.apply(FileTable.at("t.csv")).textOptions();
    try (CsvRows rows = new CsvRows(CONF, write("t.csv", text.getBytes(UTF_8)), chosen, fields)) {
      return Spellings.ofRows(rows, fields);
    }
  }
}
