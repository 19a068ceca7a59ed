package io.graphfeed.preprocess.internal.read.notation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import io.graphfeed.preprocess.internal.read.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values that mean "missing" in some columns. Text matches by spelling, numbers by value. */
final class NullMarkers {
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,3})?");
  // How a float column's missing values are written in text.
  private static final List<String> NAN = List.of("NaN", "nan");

  private final byte[][] spellings;
  private final Id[] ids;
  private final long[] integers;
  private final double[] reals;
  private final boolean namesCategories;

  /** All of the field's columns have the same markers. */
  NullMarkers(Notation notation, Field field) {
    String column = field.columns().get(0);
    List<String> all = new ArrayList<>(notation.markersOf(column));
    Stream.ofNullable(notation.nullMarker()).forEach(all::add);
    namesCategories = field.role() == Field.Role.LABEL || field.role() == Field.Role.TEXTS;
    if (namesCategories && !notation.isLiteral(column)) {
      all.addAll(NAN);
    }
    List<String> texts =
        all.stream()
            .filter(marker -> !marker.isEmpty())
            .flatMap(m -> namesCategories ? Stream.of(m, CategoryNames.name(m)) : Stream.of(m))
            .distinct()
            .toList();
    spellings = texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    ids = texts.stream().map(Id::of).toArray(Id[]::new);
    List<BigDecimal> numbers =
        texts.stream().filter(NUMBER.asMatchPredicate()).map(BigDecimal::new).toList();
    integers =
        numbers.stream()
            .filter(number -> number.compareTo(BigDecimal.valueOf(number.longValue())) == 0)
            .mapToLong(BigDecimal::longValue)
            .toArray();
    reals = numbers.stream().mapToDouble(BigDecimal::doubleValue).toArray();
  }

  boolean hasNumbers() {
    return reals.length > 0;
  }

  boolean matches(byte[] text, int start, int end) {
    for (byte[] marker : spellings) {
      if (marker.length == end - start
          && Arrays.equals(text, start, end, marker, 0, marker.length)) {
        return true;
      }
    }
    return namesCategories
        && hasNumbers()
        && spellsNumber(new String(text, start, end - start, UTF_8));
  }

  boolean matches(Id value) {
    if (value.isNumber()) {
      return matchesInteger(value.number());
    }
    for (Id marker : ids) {
      if (Id.compare(value, marker) == 0) {
        return true;
      }
    }
    return namesCategories && hasNumbers() && spellsNumber(value.toString());
  }

  private boolean spellsNumber(String category) {
    Id name = Id.of(CategoryNames.name(category));
    return name.isNumber() && matchesInteger(name.number());
  }

  boolean matchesInteger(long value) {
    for (long marker : integers) {
      if (value == marker) {
        return true;
      }
    }
    return false;
  }

  boolean matchesReal(double value) {
    for (double marker : reals) {
      // A float32 column holds the marker rounded.
      if (value == marker || value == (float) marker) {
        return true;
      }
    }
    return false;
  }
}
