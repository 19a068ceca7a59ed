package io.graphfeed.preprocess.internal.read;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a column's name suggests that it holds, in any letter case and with any punctuation. */
public enum ColumnNameHint {
  SOURCE("(src|source|from) ?(node|vertex)? ?(v?id)?|start ?(node|vertex)? ?v?id"),
  DESTINATION(
      "(dst|dest|destination|target|to) ?(node|vertex)? ?(v?id)?|end ?(node|vertex)? ?v?id"),
  NODE("(node|vertex) ?(id)?|v?id"),
  PERHAPS_SOURCE(word("src|source|from|start|origin|head|subject|out")),
  PERHAPS_DESTINATION(word("dst|dest|destination|target|to|end|tail|object|in")),
  /** Also matches __index_level_0__, which is what pandas calls its index in Parquet. */
  PERHAPS_NODE(word("id|node|vertex") + "|index level 0"),
  /** A row's own number or key. */
  ROW_KEY("|unnamed 0|index|key|(edge|rel|row)? ?id"),
  EDGE_VALUE("weight|time|timestamp|date|label|type|relation");

  // Neo4j's name:ID(Group), which is the id whatever its name.
  private static final Pattern GROUP = Pattern.compile("^[^:]*(:(START_|END_)?ID)(\\(.*\\))?$");
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");

  private final Pattern words;

  ColumnNameHint(String words) {
    this.words = Pattern.compile(words);
  }

  /** Matches a name that has one of these words, unless it names a time, as start_date does. */
  private static String word(String choices) {
    return "(?!.*\\b(date|time|timestamp|year|at)\\b).*\\b(" + choices + ")\\b.*";
  }

  public boolean matches(String name) {
    String spaced = BETWEEN_WORDS.matcher(GROUP.matcher(name).replaceFirst("$1")).replaceAll(" ");
    return words.matcher(spaced.strip().toLowerCase(Locale.ROOT)).matches();
  }

  /** The positions of the names that match. */
  List<Integer> in(List<String> names) {
    return IntStream.range(0, names.size()).filter(at -> matches(names.get(at))).boxed().toList();
  }

  /** Whether there is a name for each end of an edge. */
  public static boolean nameBothEnds(List<String> names) {
    return !SOURCE.in(names).isEmpty() && !DESTINATION.in(names).isEmpty();
  }
}
