package io.graphfeed.preprocess.internal.read.csv;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a spreadsheet's line of totals from a row of data.
 *
 * @param stated whether the user said that the table has totals
 * @param numbered whether the rows stand below a header, and start with a number
 */
record TotalsDetector(@Nullable Boolean stated, boolean numbered) {
  enum Kind {
    ROW,
    TOTALS,
    DOUBTFUL,
    /** It could be a row, even though the table is said to have totals. */
    AMID_ROWS
  }

  private static final Pattern WORD =
      Pattern.compile("(?i)(grand |sub-?)?totals?:?|sum(me|ma)?:?|gesamt:?|totale:?|totaal:?");

  static boolean isWord(String cell) {
    return WORD.matcher(cell).matches();
  }

  /** A quick test that most rows fail. */
  boolean mayBeIn(CellSplitter row) {
    int cell = firstFilled(row);
    byte first = row.bytes()[row.start(cell)];
    return !Boolean.FALSE.equals(stated)
        && (numbered
            ? first < 0 || first > '9'
            : row.end(cell) - row.start(cell) <= "grand totals:".length()
                && "tsg".indexOf(first | ' ') >= 0
                && row.bytes()[row.end(cell) - 1] > '9'
                && isWord(row.text(cell)));
  }

  /** For a row that totals {@link #mayBeIn}. */
  Kind kindOf(CellSplitter row, boolean last) {
    int cell = firstFilled(row);
    if (!isWord(row.text(cell))) {
      return !last || cell > 0 || row.filledCount() == 1
          ? Kind.ROW
          : stated == null ? Kind.DOUBTFUL : Kind.TOTALS;
    }
    if (!numbered && !last) {
      return stated == null ? Kind.ROW : Kind.AMID_ROWS;
    }
    return stated != null || (numbered && last) ? Kind.TOTALS : Kind.DOUBTFUL;
  }

  private static int firstFilled(CellSplitter row) {
    int cell = 0;
    while (row.start(cell) == row.end(cell)) {
      cell++;
    }
    return cell;
  }
}
