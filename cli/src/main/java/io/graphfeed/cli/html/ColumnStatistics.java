package io.graphfeed.cli.html;

import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.StoredArray;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Statistics of all of an array's values, and of each of its first columns. */
record ColumnStatistics(long width, ValueSummary all, List<ValueSummary> columns) {
  static final int MAX_COLUMNS = 64;

  static ColumnStatistics of(StoredArray array) {
    long width = array.rowBytes() / array.dtype().bytes();
    ValueSummary all = new ValueSummary();
    List<ValueSummary> columns =
        Stream.generate(ValueSummary::new).limit(Math.min(width, MAX_COLUMNS)).toList();
    try (MappedArray values = array.map()) {
      for (long row = 0; row < values.length(); row += width) {
        for (long column = 0; column < width; column++) {
          double value = values.getDouble(row + column);
          all.add(value);
          if (column < columns.size()) {
            columns.get((int) column).add(value);
          }
        }
      }
    }
    return new ColumnStatistics(width, all, columns);
  }

  static List<String> headings(String... first) {
    return Stream.concat(
            Stream.of(first),
            Stream.of("#Min", "#Max", "#Mean", "#Deviation", "#Zeros", "#NaN", "#Infinite"))
        .toList();
  }

  static Html row(ValueSummary values, Object... first) {
    List<Object> cells = new ArrayList<>(List.of(first));
    cells.addAll(List.of(values.min(), values.max(), values.mean(), values.deviation()));
    return Html.of(
        "<tr>%s<td class=n>%s <small>%s</small></td>%s%s</tr>\n",
        cells.stream().map(Html::cell).toList(),
        values.zeros,
        Html.percent(values.zeros, values.count()),
        warning(values.nans),
        warning(values.infinities));
  }

  private static Html warning(long count) {
    return Html.of(count == 0 ? "<td class=n>%s</td>" : "<td class='n bad'>%s</td>", count);
  }

  /** Nothing for a single column, whose figures are those of all values. */
  Html byColumn(String title) {
    if (width < 2) {
      return Html.EMPTY;
    }
    List<Html> rows = new ArrayList<>();
    columns.forEach(column -> rows.add(row(column, Integer.toString(rows.size()))));
    Html which =
        width > columns.size()
            ? Html.of("the first %s of %s columns", columns.size(), width)
            : Html.of("%s columns", width);
    return Html.of(
        "<details><summary>%s: %s</summary>%s</details>\n",
        title, which, Html.table(headings("Column"), rows));
  }
}
