package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.internal.features.category.CategoryFit.MAX_CATEGORIES;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.category.CategoryFit;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import io.graphfeed.preprocess.internal.read.Rows;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Gives a task's classes their codes. Labels that are all small integers from 0 up keep their
 * values; any others are numbered in the order that ids have, after those of an earlier dataset.
 *
 * @param flags whether a row is a vector of 0 and 1, rather than a list of classes
 */
record ClassCodes(Vocabulary vocabulary, boolean flags) implements Serializable {
  static final String TOO_MANY =
      "labels are classes, and it has over " + MAX_CATEGORIES + " values";

  static ClassCodes ofClasses(List<String> columns, Set<String> seen, Vocabulary earlier) {
    int[] values =
        seen.stream().mapToInt(n -> CategoryNames.integerBelow(MAX_CATEGORIES, n)).toArray();
    if (earlier.names().isEmpty() && IntStream.of(values).allMatch(value -> value >= 0)) {
      int count = IntStream.of(values).max().orElseThrow() + 1;
      return new ClassCodes(Vocabulary.integers(Math.max(count, earlier.size())), false);
    }
    Set<String> names = new LinkedHashSet<>(earlier.names());
    if (names.isEmpty()) {
      IntStream.range(0, earlier.size()).mapToObj(Integer::toString).forEach(names::add);
    }
    Vocabulary.inIdOrder(seen).stream()
        .filter(name -> earlier.codeOf(name) == Vocabulary.UNKNOWN)
        .forEach(names::add);
    if (names.size() > MAX_CATEGORIES) {
      throw new BadInputException(ClassCodec.place(columns), TOO_MANY);
    }
    return new ClassCodes(Vocabulary.of(List.copyOf(names)), false);
  }

  /** Arrays are flags if all have one length and hold only 0 and 1, and are classes otherwise. */
  static ClassCodes ofArrays(List<String> columns, CategoryFit fit, Vocabulary earlier) {
    Set<String> seen = fit.names(0);
    int length = fit.commonLength();
    if (length == Codec.ANY_WIDTH
        && fit.longestRow() > 2
        && seen.stream().allMatch(name -> isZero(name) || isOne(name))) {
      throw new BadInputException(
          ClassCodec.place(columns),
          "the labels are vectors of 0 and 1, but not all have " + fit.longestRow() + " values");
    }
    if (length == Codec.ANY_WIDTH || !earlier.names().isEmpty()) {
      return ofClasses(columns, seen, earlier);
    }
    List<String> others =
        Vocabulary.inIdOrder(seen).stream().filter(name -> !isZero(name) && !isOne(name)).toList();
    if (others.isEmpty()) {
      if (earlier.size() > 0) {
        VectorLabelCodec.requireEarlierWidth(columns, length, earlier.size());
      }
      return new ClassCodes(Vocabulary.integers(length), true);
    }
    // Every row would then repeat a class, which a list of classes hardly does.
    if (length > seen.size()) {
      throw new BadInputException(
          ClassCodec.place(columns),
          "every label has %d values like a vector of 0 and 1, but one is %s; correct it, or give"
                  .formatted(length, Rows.quote(others.get(0)))
              + " the task a separator to read the values as classes");
    }
    return ofClasses(columns, seen, earlier);
  }

  private static boolean isZero(String name) {
    return name.equals("0") || name.toLowerCase(Locale.ROOT).equals("false");
  }

  static boolean isOne(String name) {
    return name.equals("1") || name.toLowerCase(Locale.ROOT).equals("true");
  }
}
