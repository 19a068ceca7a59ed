package io.graphfeed.preprocess.internal.read.csv;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Splits a CSV row that has quoted cells with univocity, which Spark writes CSV with. */
final class QuotedRowParser {
  /**
   * @param closed false if the text ends inside a quoted cell, which is then not among the cells
   */
  record Reading(List<String> cells, boolean closed) {}

  // Appended as a last cell, which an open quote swallows: univocity does not report one.
  private static final String LAST_CELL = "\u0100";

  private final char delimiter;
  private final char escape;
  private @Nullable CsvParser parser;
  private int mostChars;
  private int mostCells;

  QuotedRowParser(char delimiter, char escape) {
    this.delimiter = delimiter;
    this.escape = escape;
  }

  /** Each char of the text and of the cells stands for one byte. */
  Reading split(String text) {
    boolean spaced = delimiter == CellSplitter.WHITESPACE;
    String row = (spaced ? tabsAsSpaces(text) : text) + delimiter + LAST_CELL;
    String[] values = parserFor(row).parseLine(row);
    List<String> cells = new ArrayList<>(values.length);
    for (int at = 0; at < values.length - 1; at++) {
      if (values[at] != null || !spaced) {
        cells.add(values[at] == null ? "" : values[at]);
      }
    }
    return new Reading(cells, LAST_CELL.equals(values[values.length - 1]));
  }

  /** univocity has no delimiter that stands for both a space and a tab. */
  private static String tabsAsSpaces(String text) {
    char[] chars = text.toCharArray();
    boolean quoted = false;
    for (int at = 0; at < chars.length; at++) {
      quoted ^= chars[at] == '"';
      chars[at] = chars[at] == '\t' && !quoted ? ' ' : chars[at];
    }
    return new String(chars);
  }

  /** The library allocates for its limits up front, so they grow with the rows. */
  private CsvParser parserFor(String row) {
    int cells = 1 + StringUtils.countMatches(row, delimiter);
    if (parser == null || row.length() >= mostChars || cells >= mostCells) {
      mostChars = Math.max(mostChars, 2 * row.length());
      mostCells = Math.max(mostCells, 2 * cells);
      CsvParserSettings settings = new CsvParserSettings();
      settings.getFormat().setDelimiter(delimiter);
      settings.getFormat().setQuoteEscape(escape);
      settings.getFormat().setLineSeparator("\n");
      settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.STOP_AT_CLOSING_QUOTE);
      settings.setCommentProcessingEnabled(false);
      settings.setSkipBitsAsWhitespace(false);
      settings.setEmptyValue("");
      settings.setMaxCharsPerColumn(-1);
      settings.setMaxColumns(mostCells);
      settings.setInputBufferSize(mostChars);
      settings.setReadInputOnSeparateThread(false);
      parser = new CsvParser(settings);
    }
    return parser;
  }
}
