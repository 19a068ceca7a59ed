package io.graphfeed.preprocess.internal.spec;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A label that sums up the rows in a window, such as {@code min(position) <= 3}. It is not left to
 * Spark SQL, which compares a text file's numbers as text and adds floats in any order.
 *
 * @param column null for {@code count(*)}
 * @param rowTest makes each row's value 1 or 0
 * @param resultTest makes the result 1 or 0
 */
public record Aggregate(
    Kind kind,
    @Nullable String column,
    @Nullable Comparison rowTest,
    @Nullable Comparison resultTest)
    implements Serializable {
  private static final String OPERATOR = "(<=|>=|<>|!=|==|=|<|>)";
  private static final String NUMBER = "([+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:e[+-]?\\d+)?)";
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(count|any|sum|mean|avg|min|max) *\\( *(?:\\*|(?:([\\p{L}\\w]+)|`([^`]+)`)"
              + ("(?: *" + OPERATOR + " *(?:" + NUMBER + "|'((?:[^']|'')*)'))?)? *\\)")
              + ("(?: *" + OPERATOR + " *" + NUMBER + ")?"),
          Pattern.CASE_INSENSITIVE);

  /** What is worked out. */
  public enum Kind {
    COUNT,
    ANY,
    SUM,
    MEAN,
    MIN,
    MAX
  }

  /** A comparison with a text, or else with a number. */
  public record Comparison(String operator, double number, @Nullable String text)
      implements Serializable {
    public boolean holds(double value) {
      return holdsFor(value == number ? 0 : Double.compare(value, number));
    }

    public boolean holds(String value) {
      return holdsFor(value.equals(text) ? 0 : 1);
    }

    private boolean holdsFor(int order) {
      return switch (operator) {
        case "<" -> order < 0;
        case "<=" -> order <= 0;
        case ">" -> order > 0;
        case ">=" -> order >= 0;
        case "!=", "<>" -> order != 0;
        default -> order == 0;
      };
    }
  }

  public static Aggregate parse(String label) {
    Matcher parts = SYNTAX.matcher(label.strip());
    require(
        parts.matches(),
        "the label of a window is count, any, sum, mean, min or max of a column or of one"
            + " comparison, and may be compared with a number, as in count(*) = 0,"
            + " any(status != 'ok') or sum(amount); not '%s'. For more, make a column with sql",
        label);
    Kind kind = Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT).replace("AVG", "MEAN"));
    String column = parts.group(2) != null ? parts.group(2) : parts.group(3);
    require(
        column != null || kind == Kind.COUNT, "'%s' needs a column between its brackets", label);
    String text = parts.group(6);
    require(
        text == null || !parts.group(4).matches("[<>]=?"),
        "'%s' compares text, which takes = or !=",
        label);
    return new Aggregate(
        kind,
        column,
        text == null
            ? withNumber(parts.group(4), parts.group(5))
            : new Comparison(parts.group(4), 0, text.replace("''", "'")),
        withNumber(parts.group(7), parts.group(8)));
  }

  private static @Nullable Comparison withNumber(@Nullable String operator, String number) {
    return operator == null ? null : new Comparison(operator, Double.parseDouble(number), null);
  }

  /** Whether the label is always 0 or 1. */
  public boolean isYesOrNo() {
    return kind == Kind.ANY || resultTest != null;
  }

  /** Whether the column's values are taken as text. */
  public boolean readsText() {
    return rowTest == null ? kind == Kind.COUNT : rowTest.text != null;
  }
}
