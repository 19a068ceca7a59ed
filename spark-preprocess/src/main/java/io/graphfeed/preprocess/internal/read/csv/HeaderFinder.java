package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.ColumnNameHint;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the line of column names, if there is one. It holds the names that the job gives. Without
 * any, the first line below the titles must look like a header or like a row, and not like both.
 */
final class HeaderFinder {
  private static final Pattern MISSING = Pattern.compile("(?i)|na|n/a|nan|null|none|\\\\N|\\?|-");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int SHORTEST_HASH = 16;
  private static final int TELLING_ROWS = 20;

  private final String file;
  private final CsvSample sample;
  private final CellSplitter cells;
  private final boolean spaced;
  private final int width;
  private final TextOptions options;
  private final List<Field> fields;
  private final CsvSample.Line first;
  private final List<String> top;
  private final List<List<String>> below;

  HeaderFinder(String file, CsvSample sample, int width, TextOptions options, List<Field> fields) {
    this.file = file;
    this.sample = sample;
    this.cells = new CellSplitter(sample.delimiter(), sample.quotes(), width);
    this.spaced = sample.delimiter() == CellSplitter.WHITESPACE;
    this.width = width;
    this.options = options;
    this.fields = fields;
    List<CsvSample.Line> lines = sample.lines().stream().dropWhile(this::isTitle).toList();
    this.first = lines.isEmpty() ? sample.lines().get(0) : lines.get(0);
    this.top = cells.of(first);
    // A header comes again where files were joined.
    this.below =
        lines.stream()
            .map(cells::of)
            .filter(row -> !row.equals(top) && !TotalsDetector.isWord(cell(row, 0)))
            .toList();
  }

  CsvSample.@Nullable Line find() {
    List<String> names = fields.stream().flatMap(field -> field.names().stream()).toList();
    if (Boolean.FALSE.equals(options.header())) {
      InvalidOptionException.require(
          names.isEmpty(), "with --no-header, columns are positions, not names like %s", names);
      return null;
    }
    CsvSample.Line comment = sample.lastComment();
    comment = comment != null && cells.of(comment).size() == width ? comment : null;
    if (!names.isEmpty()) {
      boolean numbers = top.stream().allMatch(HeaderFinder::isNumber);
      return withMostOf(names, comment != null && numbers ? comment : first);
    }
    int[] ids = columns(role -> role == Field.Role.ID);
    boolean likeHeader = namesIds(ids) || hasTextAboveNumbers();
    boolean likeRow = any(columns(role -> true), this::isValue) || recurs(ids);
    if (options.header() != null) {
      if (comment != null && !likeHeader && !likeRow) {
        throw error(first, "or the comment above it could be the header; give columns by name");
      }
      return comment != null && !likeHeader ? comment : first;
    }
    // If only one of its two ids recurs below, the line is not surely a row, nor surely a header.
    boolean oneEndRecurs = ids.length > 1 && any(ids, id -> recurs(id, ids));
    if (likeHeader == likeRow || (likeHeader && oneEndRecurs && !namesIds(ids)) || isNumbered()) {
      throw error(
          first,
          "could be a header or a row; say --header or --no-header, or give columns by name");
    }
    boolean commentNamesEnds = comment != null && ColumnNameHint.nameBothEnds(cells.of(comment));
    return likeHeader ? first : commentNamesEnds ? comment : null;
  }

  /** If the line lacks one of the names, that is reported later. */
  private CsvSample.Line withMostOf(List<String> names, CsvSample.Line withNone) {
    CsvSample.Line best =
        Stream.concat(sample.lines().stream(), Stream.ofNullable(sample.lastComment()))
            .max(Comparator.comparingLong(line -> matches(line, names)))
            .filter(line -> matches(line, names) > 0)
            .orElse(withNone);
    if (first.number() < best.number() && top.size() == cells.of(best).size()) {
      throw error(
          first, "is like a row, but stands above the header; move it, or start it with '# '");
    }
    return best;
  }

  private long matches(CsvSample.Line line, List<String> names) {
    List<String> row = cells.of(line);
    return names.stream().filter(name -> row.stream().anyMatch(name::equalsIgnoreCase)).count();
  }

  /** A title fills only its first cell, or has the wrong number of words and is not R's header. */
  private boolean isTitle(CsvSample.Line line) {
    List<String> row = cells.of(line);
    boolean quoted = line.bytes()[0] == '"' && row.size() == width - 1;
    return (width > 1 && row.stream().skip(1).allMatch(String::isEmpty))
        || (spaced && row.size() != width && !quoted);
  }

  private boolean namesIds(int[] ids) {
    return ids.length > 1
        ? ColumnNameHint.nameBothEnds(top)
        : any(ids, id -> ColumnNameHint.NODE.matches(cell(top, id)));
  }

  private boolean hasTextAboveNumbers() {
    // pandas and R leave the name above their row numbers empty.
    boolean unnamed =
        top.size() > 1 && top.indexOf("") == 0 && top.stream().skip(1).allMatch(this::isText);
    return any(
        columns(role -> role != Field.Role.LABEL && role != Field.Role.TEXTS),
        column -> (isText(cell(top, column)) || (column == 0 && unnamed)) && holdsNumbers(column));
  }

  /** Ids may mix numbers and text. In other columns, a few bad values do not count. */
  private boolean holdsNumbers(int column) {
    long numbers = values(column).filter(HeaderFinder::isNumber).count();
    long texts = values(column).filter(this::isText).count();
    boolean ids = any(columns(role -> role == Field.Role.ID), id -> id == column);
    return numbers > texts && (!ids || texts == 0);
  }

  /** A number, or a text with digits that is written like one below it, as u17 is like u4. */
  private boolean isValue(int column) {
    String value = cell(top, column);
    return (isNumber(value) && !MISSING.matcher(value).matches())
        || (DIGITS.matcher(value).find()
            && values(column).map(HeaderFinder::shape).anyMatch(shape(value)::equals));
  }

  private static String shape(String value) {
    return value.length() >= SHORTEST_HASH
            && !value.contains(" ")
            && value.matches("[\\p{XDigit}x-]+")
        ? "a hash"
        : DIGITS.matcher(value).replaceAll("0");
  }

  /** Whether the first line's values recur below: both ids of an edge, or a node's other cells. */
  private boolean recurs(int[] ids) {
    int[] used = ids.length > 1 ? ids : columns(role -> role != Field.Role.ID);
    return used.length > 0 && Arrays.stream(used).allMatch(column -> recurs(column, used));
  }

  private boolean recurs(int column, int[] among) {
    String value = cell(top, column);
    return isText(value) && any(among, other -> values(other).anyMatch(value::equals));
  }

  /** Whether the first line is pandas' default header 0,1,2, above rows that look different. */
  private boolean isNumbered() {
    int from = top.indexOf("0");
    if (top.size() < 2
        || below.isEmpty()
        || !(from == 0 || (from == 1 && !isNumber(top.get(0))))
        || IntStream.range(from, top.size())
            .anyMatch(at -> !top.get(at).equals("" + (at - from)))) {
      return false;
    }
    List<String> shapes = top.stream().map(HeaderFinder::shape).toList();
    return below.stream()
            .noneMatch(row -> row.stream().map(HeaderFinder::shape).toList().equals(shapes))
        || (below.size() >= TELLING_ROWS
            && below.stream().allMatch(row -> Collections.disjoint(row, top)));
  }

  private BadInputException error(CsvSample.Line line, String problem) {
    return new BadInputException(
        file + ", line " + line.number(), Rows.quote(line.text()) + " " + problem);
  }

  private int[] columns(Predicate<Field.Role> which) {
    return fields.stream()
        .filter(field -> which.test(field.role()))
        .flatMapToInt(field -> Arrays.stream(field.resolve(file, width, List.of())))
        .toArray();
  }

  private static boolean any(int[] columns, IntPredicate test) {
    return Arrays.stream(columns).anyMatch(test);
  }

  private Stream<String> values(int column) {
    return below.stream().map(row -> cell(row, column));
  }

  private static String cell(List<String> row, int column) {
    return column < row.size() ? row.get(column) : "";
  }

  private boolean isText(String value) {
    return !MISSING.matcher(value).matches()
        && !value.equals(options.nullMarker())
        && !isNumber(value);
  }

  static boolean isNumber(String value) {
    byte[] text = value.getBytes(UTF_8);
    return NumberParser.isNumber(text, 0, text.length, value.contains(",") ? ',' : '.');
  }
}
