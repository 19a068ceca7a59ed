package io.graphfeed.cli.html;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A piece of HTML. Any other value that is put into it is escaped. */
public record Html(String markup) {
  static final Html EMPTY = new Html("");

  private static final int MAX_TEXT_CHARS = 600;

  /** Fills each {@code %s} of a constant template. Whole numbers get thousands separators. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static Html of(String template, Object... values) {
    return new Html(template.formatted(Arrays.stream(values).map(Html::render).toArray()));
  }

  /** A coordinate, which must have no separators. */
  static Html at(int value) {
    return new Html(Integer.toString(value));
  }

  public static Html table(List<String> headings, List<Html> rows) {
    return of(
        "<div class=scroll><table><thead><tr>%s</tr></thead><tbody>\n%s</tbody></table></div>\n",
        headings.stream().map(Html::heading).toList(), rows);
  }

  // A heading that starts with # is over numbers.
  private static Html heading(String text) {
    return text.startsWith("#")
        ? of("<th class=n>%s</th>", text.substring(1))
        : of("<th>%s</th>", text);
  }

  public static Html row(Object... cells) {
    return of("<tr>%s</tr>\n", Arrays.stream(cells).map(Html::cell).toList());
  }

  static Html cell(Object value) {
    return of(value instanceof Number ? "<td class=n>%s</td>" : "<td>%s</td>", value);
  }

  /** A count, its share and a bar of that length. */
  static Html share(long part, long whole) {
    return of(
        "<span class=count>%s</span><svg class=bar viewBox='0 0 900 90' aria-hidden=true>"
            + "<rect class=track width=900 height=90 /><rect class=some width=%s height=90 />"
            + "</svg><small>%s</small>",
        part, Math.round(900.0 * part / Math.max(1, whole)), percent(part, whole));
  }

  public static Html note(Object... parts) {
    return of("<p class=note>%s</p>\n", List.of(parts));
  }

  static String percent(long part, long whole) {
    double share = whole == 0 ? 0 : 100.0 * part / whole;
    return part > 0 && share < 0.05 ? "<0.1%" : String.format(Locale.ROOT, "%.1f%%", share);
  }

  private static String render(Object value) {
    if (value instanceof Html html) {
      return html.markup;
    } else if (value instanceof List<?> parts) {
      return parts.stream().map(Html::render).collect(Collectors.joining());
    } else if (value instanceof Double real) {
      return real(real);
    } else if (value instanceof Number whole) {
      return String.format(Locale.ROOT, "%,d", whole.longValue());
    }
    return escape(value.toString());
  }

  /** Whole values in full, others to four digits, and a dash where there is none. */
  public static String real(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "–" : value > 0 ? "∞" : "-∞";
    }
    double size = Math.abs(value);
    if (size < 0x1p53 && (size >= 1000 || value == Math.rint(value))) {
      return String.format(Locale.ROOT, "%,d", Math.round(value));
    }
    BigDecimal rounded = new BigDecimal(value).round(new MathContext(4)).stripTrailingZeros();
    return size > 1 && size < 1000 ? rounded.toPlainString() : rounded.toString();
  }

  private static String escape(String text) {
    StringBuilder out = new StringBuilder();
    text.codePoints()
        .limit(MAX_TEXT_CHARS)
        .forEach(
            c -> {
              if ("&<>\"'".indexOf(c) >= 0) {
                out.append("&#").append(c).append(';');
              } else {
                // Unicode has a visible picture of each control character.
                out.appendCodePoint(c < ' ' ? 0x2400 + c : c);
              }
            });
    return out + (text.codePointCount(0, text.length()) > MAX_TEXT_CHARS ? "…" : "");
  }
}
