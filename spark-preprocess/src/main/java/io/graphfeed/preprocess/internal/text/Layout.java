package io.graphfeed.preprocess.internal.text;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.source.Field;
import io.graphfeed.preprocess.internal.source.InputFiles;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How one file's lines become rows.
 *
 * @param width the number of cells in a row
 * @param columns each field's positions
 * @param point the decimal mark
 */
record Layout(
    char delimiter,
    Head.@Nullable Line header,
    List<String> names,
    int width,
    int[][] columns,
    char point) {

  // Not 1,234, which could be a thousand.
  private static final Pattern DECIMAL_COMMA =
      Pattern.compile("[+-]?(?![1-9]\\d{0,2},\\d{3}$)\\d+,\\d+([eE][+-]?\\d+)?");

  private static final Pattern WHOLE_FLOAT = Pattern.compile("-?\\d+[.,]0+");

  static Layout of(
      Configuration conf, InputFiles.File file, TextOptions options, List<Field> fields) {
    Head head = Head.read(conf, file, options);
    if (head.lines().isEmpty()) {
      return new Layout(Cells.WHITESPACE, null, List.of(), 0, new int[fields.size()][1], '.');
    }
    char delimiter =
        options.delimiter() != null
            ? options.delimiter()
            : Delimiters.detect(file.name(), head.lines());
    int usualWidth = Delimiters.usualWidth(Delimiters.widths(head.lines(), delimiter));
    Head.Line header =
        new HeaderFinder(file.name(), head, delimiter, usualWidth, options, fields).find();
    List<String> names = header == null ? List.of() : Cells.of(header.bytes(), delimiter);
    // A header that locates columns by name must match the rows, or the names would be shifted.
    boolean byName = fields.stream().anyMatch(field -> !field.names().isEmpty());
    int width = byName ? names.size() : usualWidth;
    int[][] columns =
        fields.stream()
            .map(field -> field.resolve(file.name(), width, names))
            .toArray(int[][]::new);
    List<List<String>> rows =
        head.lines().stream()
            .filter(line -> header == null || line.number() > header.number())
            .map(line -> Cells.of(line.bytes(), delimiter))
            .toList();
    boolean comma = Boolean.TRUE.equals(options.decimalComma());
    for (int field = 0; field < columns.length; field++) {
      Field.Role role = fields.get(field).role();
      if (role == Field.Role.NUMBERS && options.decimalComma() == null) {
        comma |= values(rows, columns[field]).anyMatch(DECIMAL_COMMA.asMatchPredicate());
      } else if (role == Field.Role.ID && options.floatIds() == null) {
        Stream<String> ids =
            values(rows, columns[field]).filter(id -> !id.equals(options.nullMarker()));
        refuseFloatIds(file, columns[field][0], ids.toList());
      }
    }
    return new Layout(delimiter, header, names, width, columns, comma ? ',' : '.');
  }

  private static Stream<String> values(List<List<String>> rows, int[] columns) {
    return rows.stream()
        .flatMap(row -> Arrays.stream(columns).filter(at -> at < row.size()).mapToObj(row::get))
        .filter(value -> !value.isEmpty());
  }

  // Kept as spelt, they would silently be other nodes than the same integers in another column.
  private static void refuseFloatIds(InputFiles.File file, int column, List<String> ids) {
    if (!ids.isEmpty() && ids.stream().allMatch(WHOLE_FLOAT.asMatchPredicate())) {
      throw new BadInputException(
          file.name() + ", column " + column,
          "ids like '%s' could be integers or text; say --float-ids or --no-float-ids"
              .formatted(ids.get(0)));
    }
  }

  String columnName(int position) {
    return position < names.size() ? names.get(position) : Integer.toString(position);
  }

  String description() {
    return "separated by %s, %s%s"
        .formatted(
            Delimiters.name(delimiter),
            header == null ? "no header" : "header on line " + header.number(),
            point == ',' ? ", decimal commas" : "");
  }
}
