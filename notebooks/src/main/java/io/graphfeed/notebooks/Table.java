package io.graphfeed.notebooks;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import io.github.spencerpark.jupyter.kernel.display.mime.MIMEType;
import io.graphfeed.cli.html.Html;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/** Rows of text and numbers. It sets no colours, so it follows the notebook's theme. */
public final class Table implements View {
  static final MIMEType HTML = MIMEType.TEXT_HTML;
  static final int MAX_ROWS = 100;
  static final int MAX_CELL_CHARS = 120;

  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private String title = "";
  private long rowCount;

  private Table(String... headings) {
    this.headings = Arrays.stream(headings).map(Table::text).toList();
  }

  public static Table of(String... headings) {
    return new Table(headings);
  }

  /** A DataFrame's first rows. The rest are neither fetched nor counted. */
  public static Table head(Dataset<?> frame, int rows) {
    require(rows >= 0 && rows <= MAX_ROWS, "a table shows 0 to %d rows, not %d", MAX_ROWS, rows);
    return FrameHead.of(frame, rows);
  }

  public Table title(String text) {
    title = text;
    return this;
  }

  /** Numbers get thousands separators or four digits, so give an id as text. */
  public Table row(@Nullable Object... cells) {
    require(
        cells.length == headings.size(),
        "the row has %d cells, and the table %d columns",
        cells.length,
        headings.size());
    if (rowCount++ < MAX_ROWS) {
      rows.add(Arrays.stream(cells).map(Table::text).toList());
    }
    return this;
  }

  /** A sentence below the rows. */
  public Table note(String text) {
    notes.add(text);
    return this;
  }

  private static String text(@Nullable Object cell) {
    if (cell instanceof Long whole) {
      return Html.of("%s", whole).markup();
    }
    return cell instanceof Number number
        ? Text.number(number.doubleValue())
        : Text.brief(String.valueOf(cell), MAX_CELL_CHARS);
  }

  private List<String> allNotes() {
    Stream<String> cut =
        rowCount > MAX_ROWS
            ? Stream.of("The first " + Text.part(MAX_ROWS, rowCount, "row") + ".")
            : Stream.empty();
    return Stream.concat(cut, notes.stream()).toList();
  }

  @Override
  public List<DisplayData> outputs() {
    List<Html> parts = new ArrayList<>();
    if (!title.isEmpty()) {
      parts.add(Html.of("<p><b>%s</b></p>", title));
    }
    if (!headings.isEmpty()) {
      parts.add(
          Html.of(
              "<table style='margin-left:0'><thead><tr>%s</tr></thead><tbody>\n%s</tbody></table>",
              headings.stream().map(heading -> Html.of("<th>%s</th>", heading)).toList(),
              rows.stream().map(row -> Html.row(row.toArray())).toList()));
    }
    allNotes().forEach(note -> parts.add(Html.note(note)));
    DisplayData output = new DisplayData(toString());
    // Without these classes, Jupyter typesets whatever is between two dollar signs.
    output.putData(
        HTML, Html.of("<div class='mathjax_ignore tex2jax_ignore'>%s</div>", parts).markup());
    return List.of(output);
  }

  @Override
  public String toString() {
    Stream<String> lines =
        Stream.concat(Stream.of(headings), rows.stream()).map(row -> String.join(" | ", row));
    return Stream.of(Stream.of(title), lines, allNotes().stream())
        .flatMap(part -> part)
        .filter(line -> !line.isEmpty())
        .collect(Collectors.joining("\n"));
  }
}
