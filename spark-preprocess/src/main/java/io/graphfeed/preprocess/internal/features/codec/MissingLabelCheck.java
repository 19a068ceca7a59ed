package io.graphfeed.preprocess.internal.features.codec;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Refuses a class that probably stands for "no label", as -1 does in many benchmarks. */
final class MissingLabelCheck {
  private static final Pattern NEGATIVE = Pattern.compile("-[1-9]\\d*");
  private static final Pattern CODE = Pattern.compile("(?i)-?\\d+|true|false");
  private static final Pattern MARKER = Pattern.compile("NA|(?i:#?N/A|<NA>|null)|\\\\N");
  // Among named classes, these are names like any other.
  private static final Pattern WORD = Pattern.compile("(?i)none|unknown|[-?.]");
  private static final Set<String> SIGNS = Set.of("-1", "1");

  private MissingLabelCheck() {}

  /** A class that an earlier dataset has is in no doubt. */
  static void refuse(List<String> columns, Set<String> seen, Vocabulary earlier, boolean arrays) {
    boolean oneNegative =
        seen.stream().filter(NEGATIVE.asMatchPredicate()).count() == 1 && !seen.equals(SIGNS);
    boolean oneName = seen.stream().filter(CODE.asMatchPredicate().negate()).count() == 1;
    List<String> doubtful =
        seen.stream()
            .filter(name -> earlier.codeOf(name) == Vocabulary.UNKNOWN)
            .filter(
                name ->
                    MARKER.matcher(name).matches()
                        || (oneNegative && NEGATIVE.matcher(name).matches())
                        || (oneName && WORD.matcher(name).matches()))
            .sorted()
            .toList();
    if (!doubtful.isEmpty()) {
      String column = columns.get(0);
      throw new BadInputException(
          ClassCodec.place(columns),
          ("%s could be a class, or mean that a row has no label; say --null-in %s if it means"
                  + " none, or --null-in %s if it is a class (null_in in a job file)%s")
              .formatted(
                  Rows.quote(doubtful.get(0)),
                  Rows.quote(column + "=" + doubtful.get(0)),
                  Rows.quote(column + "="),
                  // A marker takes an array's whole label away.
                  arrays
                      ? ". If it only pads arrays, take it out with array_remove in a query"
                      : ""));
    }
  }
}
