package io.graphfeed.preprocess.internal.draft;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells any text as a YAML value or comment, so that it stays text. */
final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null|true|false|yes|no|on|off)$)[A-Za-z_/][\\w./-]*");
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
  private static final int WIDTH = 110;

  private YamlText() {}

  static String scalar(String text) {
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (!UNPRINTABLE.matcher(text).find()) {
      return "'" + text.replace("'", "''") + "'";
    }
    return '"'
        + UNPRINTABLE
            .matcher(text.replace("\\", "\\\\").replace("\"", "\\\""))
            .replaceAll(found -> "\\\\U%08x".formatted(found.group().codePointAt(0)))
        + '"';
  }

  static String oneOrMany(List<String> texts) {
    return texts.size() == 1
        ? scalar(texts.get(0))
        : texts.stream().map(YamlText::scalar).collect(Collectors.joining(", ", "[", "]"));
  }

  static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  /** Whole lines, each with its line break. */
  static String comment(String indent, String text) {
    StringBuilder lines = new StringBuilder();
    StringBuilder line = new StringBuilder();
    for (String word : printable(text).split(" ", -1)) {
      if (!line.isEmpty() && indent.length() + line.length() + word.length() > WIDTH) {
        lines.append(indent).append('#').append(line).append('\n');
        line.setLength(0);
      }
      line.append(' ').append(word);
    }
    return lines + indent + '#' + line + '\n';
  }
}
