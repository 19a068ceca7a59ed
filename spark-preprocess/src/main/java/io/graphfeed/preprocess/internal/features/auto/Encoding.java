package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.features.CodecState;
import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.read.notation.Reading;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fitted encoding of one column.
 *
 * @param reading how a scalar is taken for a number
 * @param parts a timestamp's cycles, or what summarises a vector
 * @param size the number of its values in x, without the mark
 * @param marked whether a last value says that the cell is missing
 * @param lenient whether a cell that the reading does not suit is missing, and not an error
 */
record Encoding(
    ColumnKind kind,
    @Nullable Reading reading,
    double[] mean,
    double[] std,
    List<String> parts,
    Vocabulary vocabulary,
    int size,
    boolean marked,
    boolean lenient)
    implements Serializable {
  // Far beyond any fitted value's score, and still a float16.
  private static final double LARGEST_SCORE = 10_000;

  static int readingsOf(ColumnKind kind) {
    return switch (kind) {
      case NUMBER -> Reading.NUMBERS | Reading.DURATION.bit();
      case BOOLEAN -> Reading.BOOLEAN.bit();
      case TIMESTAMP -> Reading.DATES | Reading.TIME_OF_DAY.bit();
      default -> 0;
    };
  }

  int width() {
    return size + (marked ? 1 : 0);
  }

  /** After the frequent categories come an index for all others, and one for a missing value. */
  int indexCount() {
    return vocabulary.size() + 2;
  }

  int indexOf(Cells cell) {
    return cell.isMissing() ? vocabulary.size() + 1 : codeOf(cell.text());
  }

  private int codeOf(String name) {
    int code = vocabulary.codeOf(name);
    return code == Vocabulary.UNKNOWN ? vocabulary.size() : code;
  }

  /** Why a cell that is there cannot be encoded, or null. */
  @Nullable String problemWith(Cells cell) {
    if (reading != null) {
      return !lenient && cell.read(reading.bit()) == 0 ? "is not a " + kind : null;
    }
    if (kind != ColumnKind.VECTOR) {
      return null;
    }
    double[] values = cell.numbers();
    boolean fits =
        values != null && (!parts.isEmpty() || values.length == 0 || values.length == size);
    return fits ? null : "is not a vector" + (parts.isEmpty() ? " of " + size + " numbers" : "");
  }

  /** Fills its {@link #width} places from {@code at}, which hold zeros. */
  void put(Cells cell, float[] out, int at) {
    boolean whole = !cell.isMissing() && putValue(cell, out, at);
    if (marked && !whole) {
      out[at + size] = 1;
    }
  }

  /** Returns false if the value, or a part of it, is missing after all. */
  private boolean putValue(Cells cell, float[] out, int at) {
    if (reading != null) {
      double value = cell.read(reading.bit()) == 0 ? Double.NaN : cell.value(reading);
      if (Double.isFinite(value)) {
        putScalar(value, out, at);
      }
      return Double.isFinite(value);
    }
    switch (kind) {
      case VECTOR -> {
        double[] values = cell.numbers();
        return values != null && putVector(values, out, at);
      }
      case LIST -> cell.elements().forEach(element -> out[at + codeOf(element)] = 1);
      case TEXT -> TextHash.put(cell.text(), out, at, size);
      default -> {}
    }
    return true;
  }

  private void putScalar(double value, float[] out, int at) {
    if (kind == ColumnKind.BOOLEAN) {
      out[at] = (float) value;
    } else if (reading == Reading.TIME_OF_DAY) {
      TimeParts.put(value * 1e6, parts, out, at);
    } else {
      out[at] = score(value, 0);
      TimeParts.put(value, parts, out, at + 1);
    }
  }

  private boolean putVector(double[] values, float[] out, int at) {
    double[] kept = parts.isEmpty() ? values : VectorProfile.summary(values);
    for (int i = 0; i < kept.length; i++) {
      out[at + i] = score(kept[i], i);
    }
    return kept.length > 0 && Arrays.stream(values).allMatch(Double::isFinite);
  }

  private float score(double value, int position) {
    if (!Double.isFinite(value) || std[position] == 0) {
      return 0;
    }
    // In halves, since the difference could overflow.
    double score = (value / 2 - mean[position] / 2) / std[position] * 2;
    return (float) Math.max(-LARGEST_SCORE, Math.min(LARGEST_SCORE, score));
  }

  Map<String, Object> state() {
    Map<String, Object> state = new LinkedHashMap<>();
    state.put("kind", kind.toString());
    state.put("size", size);
    state.put("marked", marked);
    if (lenient) {
      state.put("lenient", true);
    }
    if (reading != null) {
      state.put("reading", reading.name().toLowerCase(Locale.ROOT));
    }
    Map<String, List<?>> lists = new LinkedHashMap<>();
    lists.put("mean", Arrays.stream(mean).mapToObj(CodecState::json).toList());
    lists.put("std", Arrays.stream(std).mapToObj(CodecState::json).toList());
    lists.put("parts", parts);
    lists.put("categories", vocabulary.names());
    lists.values().removeIf(List::isEmpty);
    state.putAll(lists);
    return state;
  }

  static Encoding of(Map<?, ?> state) {
    return new Encoding(
        ColumnKind.valueOf(String.valueOf(state.get("kind")).toUpperCase(Locale.ROOT)),
        state.get("reading") instanceof String name
            ? Reading.valueOf(name.toUpperCase(Locale.ROOT))
            : null,
        list(state, "mean").stream().mapToDouble(CodecState::number).toArray(),
        list(state, "std").stream().mapToDouble(CodecState::number).toArray(),
        CodecState.texts(list(state, "parts")),
        Vocabulary.of(CodecState.texts(list(state, "categories"))),
        (int) CodecState.number(state.get("size")),
        Boolean.TRUE.equals(state.get("marked")),
        Boolean.TRUE.equals(state.get("lenient")));
  }

  private static List<?> list(Map<?, ?> state, String key) {
    return state.get(key) instanceof List<?> list ? list : List.of();
  }
}
