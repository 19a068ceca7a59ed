package io.graphfeed.preprocess.internal.read.csv;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.Quotes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out what separates a file's cells. */
final class DelimiterDetector {
  private static final List<Character> CANDIDATES = List.of('\t', ';', '|', ',');
  private static final Pattern NO_DECIMAL_COMMA = Pattern.compile("(?<!\\d),|,(?!\\d)");
  // Two integers, or two ids and NetworkX's attributes: any comma is in what follows them.
  private static final Pattern SPACED_ENDS =
      Pattern.compile("^\\s*(-?\\d+ +-?\\d+ |[^\\s,;|]+ [^\\s,;|]+ \\{)");

  private static final Pattern OPENING_QUOTE = Pattern.compile("(^|[\t;|, ])\"");

  private DelimiterDetector() {}

  /** The candidate that gives the most lines the same width, or whitespace if most have none. */
  static char detect(String file, CsvSample sample) {
    List<CsvSample.Line> lines = outsideQuotes(sample.lines());
    List<Character> best = new ArrayList<>();
    long bestScore = 0;
    for (char candidate : CANDIDATES) {
      List<Integer> widths = widths(lines, candidate, sample.quotes());
      if (2 * widths.stream().filter(width -> width > 1).count() < lines.size()) {
        continue;
      }
      int usual = usualWidth(widths.stream().filter(width -> width > 1).toList());
      long score = widths.stream().filter(width -> width == usual).count();
      if (score > bestScore) {
        best.clear();
        bestScore = score;
      }
      if (score == bestScore && score > 0) {
        best.add(candidate);
      }
    }
    if (best.isEmpty() || lines.stream().allMatch(l -> SPACED_ENDS.matcher(l.text()).find())) {
      return CellSplitter.WHITESPACE;
    }
    boolean decimalCommas =
        best.equals(List.of(';', ','))
            && lines.stream().noneMatch(line -> NO_DECIMAL_COMMA.matcher(line.text()).find());
    if (best.size() > 1 && best.get(0) != '\t' && !decimalCommas) {
      throw new BadInputException(
          file,
          "both '%s' and '%s' could be the delimiter; choose with --delimiter"
              .formatted(best.get(0), best.get(1)));
    }
    return best.get(0);
  }

  /** Leaves out the lines that continue a quoted cell, which could outnumber the real rows. */
  private static List<CsvSample.Line> outsideQuotes(List<CsvSample.Line> lines) {
    List<CsvSample.Line> outside = new ArrayList<>();
    boolean inside = false;
    for (CsvSample.Line line : lines) {
      String text = line.text();
      if (!inside) {
        outside.add(line);
      }
      inside ^=
          CellSplitter.hasUnpairedQuote(text) && (inside || OPENING_QUOTE.matcher(text).find());
    }
    return outside;
  }

  static List<Integer> widths(List<CsvSample.Line> lines, char delimiter, @Nullable Quotes quotes) {
    CellSplitter cells = new CellSplitter(delimiter, quotes, 0);
    List<Integer> widths = new ArrayList<>();
    for (CsvSample.Line line : lines) {
      boolean closed = cells.split(line.bytes());
      widths.add(cells.count() + (closed ? 0 : 1));
    }
    return widths;
  }

  /** The most frequent width. A tie goes to the later line, as titles come first. */
  static int usualWidth(List<Integer> widths) {
    Map<Integer, Long> counts =
        widths.stream().collect(Collectors.groupingBy(width -> width, Collectors.counting()));
    return widths.stream()
        .reduce((a, b) -> counts.getOrDefault(a, 0L) > counts.getOrDefault(b, 0L) ? a : b)
        .orElse(0);
  }

  static String name(char delimiter) {
    return switch (delimiter) {
      case CellSplitter.WHITESPACE -> "whitespace";
      case '\t' -> "tabs";
      default -> "'" + delimiter + "'";
    };
  }
}
