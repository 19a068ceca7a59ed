package io.graphfeed.notebooks;

import io.graphfeed.cli.html.Html;
import java.util.Locale;

/** Formats and shortens the text of labels. */
final class Text {
  private Text() {}

  /** On one line, and cut with an ellipsis. */
  static String brief(String text, int characters) {
    StringBuilder out = new StringBuilder();
    text.codePoints().limit(characters).forEach(c -> out.appendCodePoint(c < ' ' ? ' ' : c));
    return out.length() < text.length() ? out + "…" : out.toString();
  }

  static String number(double value) {
    return Html.real(value);
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Such as "3 of 40 nodes", or "3 nodes" if that is all. */
  static String part(long shown, long all, String noun) {
    return (shown < all ? number((double) shown) + " of " : "") + count(all, noun);
  }
}
