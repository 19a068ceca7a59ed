package io.graphfeed.preprocess.internal.read.notation;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Splits a field so that each column with null markers of its own is read apart. */
final class FieldSplitter {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})-(\\d{1,9})");
  private static final Predicate<String> POSITION =
      Pattern.compile("0|[1-9]\\d{0,8}").asMatchPredicate();

  private FieldSplitter() {}

  static boolean isRange(String column) {
    return RANGE.matcher(column).matches();
  }

  /** The same columns in the same order, with each of the marked ones in a field of its own. */
  static List<Field> split(Field field, Collection<String> marked) {
    if (marked.isEmpty()
        || (field.role() != Field.Role.NUMBERS && field.role() != Field.Role.TEXTS)) {
      return List.of(field);
    }
    List<List<String>> parts = new ArrayList<>();
    boolean open = false;
    for (String entry : field.columns()) {
      for (String column : marked.contains(entry) ? List.of(entry) : cut(entry, marked)) {
        if (!open || marked.contains(column)) {
          parts.add(new ArrayList<>());
        }
        parts.get(parts.size() - 1).add(column);
        open = !marked.contains(column);
      }
    }
    boolean numbers = field.role() == Field.Role.NUMBERS;
    return parts.stream().map(part -> numbers ? Field.numbers(part) : Field.texts(part)).toList();
  }

  /** Cuts a range at the marked positions in it. */
  private static List<String> cut(String entry, Collection<String> marked) {
    Matcher range = RANGE.matcher(entry);
    if (!range.matches()) {
      return List.of(entry);
    }
    int from = Integer.parseInt(range.group(1));
    int last = Integer.parseInt(range.group(2));
    List<String> pieces = new ArrayList<>();
    for (int at : marked.stream().filter(POSITION).map(Integer::valueOf).sorted().toList()) {
      if (from <= at && at <= last) {
        if (from < at) {
          pieces.add(from + "-" + (at - 1));
        }
        pieces.add(Integer.toString(at));
        from = at + 1;
      }
    }
    if (pieces.isEmpty()) {
      return List.of(entry);
    }
    if (from <= last) {
      pieces.add(from + "-" + last);
    }
    return pieces;
  }

  /** As a message names them. */
  static String describe(Field field) {
    List<String> columns = field.columns();
    boolean one = columns.size() == 1 && !isRange(columns.get(0));
    return (one ? "column " : "columns ")
        + columns.stream().limit(5).map(Rows::quote).collect(Collectors.joining(", "))
        + (columns.size() > 5 ? " and others" : "");
  }
}
