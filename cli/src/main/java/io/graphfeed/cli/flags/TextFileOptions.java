package io.graphfeed.cli.flags;

import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import io.graphfeed.preprocess.FileTable;
import io.graphfeed.preprocess.Quotes;
import java.nio.charset.Charset;
import java.util.List;

/** The options that say how a text file of ids is written. */
public final class TextFileOptions {
  private static final Option<Boolean> HEADER =
      Option.negatable(
          "header", "Say whether text files have a header line. Default: worked out per file.");
  private static final Option<String> DELIMITER =
      Option.of(
          "delimiter",
          "CHAR",
          ValueType.TEXT,
          "Split lines at this character, or at 'tab' or 'space'. Default: worked out per file.");
  private static final Option<Charset> ENCODING =
      Option.of(
          "encoding",
          "NAME",
          ValueType.single("a known encoding", "str", Charset::forName),
          "Read text in this encoding. Default: UTF-8.");
  private static final Option<Boolean> COMMENTS =
      Option.negatable(
          "comments",
          "Say whether lines that start with # or % are comments. Default: they are, unless"
              + " they could be rows.");
  private static final Option<Boolean> FLOAT_IDS =
      Option.negatable(
          "float-ids",
          "Say whether an id written like 12.0 means 12. Default: a column of only such ids"
              + " is an error.");
  private static final Option<Quotes> QUOTES =
      Option.of(
          "quotes",
          "doubled|backslash|none",
          ValueType.choice(Quotes.values()),
          "Say how a quoted cell holds a quote. Default: worked out per file.");
  private static final Option<Boolean> TOTALS =
      Option.negatable(
          "totals",
          "Say whether a row whose first cell is 'Total' is left out. Default: worked out"
              + " per file.");

  public static final List<Option<?>> ALL =
      List.of(HEADER, DELIMITER, ENCODING, COMMENTS, FLOAT_IDS, QUOTES, TOTALS);

  private TextFileOptions() {}

  public static FileTable table(OptionValues given, String path) {
    FileTable table = FileTable.at(path);
    given.ifSet(HEADER, table::header);
    given.ifSet(DELIMITER, text -> table.delimiter(character(given, text)));
    given.ifSet(ENCODING, table::encoding);
    given.ifSet(COMMENTS, table::comments);
    given.ifSet(FLOAT_IDS, table::floatIds);
    given.ifSet(QUOTES, table::quotes);
    given.ifSet(TOTALS, table::totals);
    return table;
  }

  private static char character(OptionValues given, String text) {
    return switch (text) {
      case "tab", "\\t" -> '\t';
      case "space" -> ' ';
      default -> {
        given.require(text.length() == 1, "%s is one character, tab or space", DELIMITER);
        yield text.charAt(0);
      }
    };
  }
}
