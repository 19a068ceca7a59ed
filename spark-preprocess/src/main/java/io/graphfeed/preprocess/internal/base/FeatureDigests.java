package io.graphfeed.preprocess.internal.base;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.preprocess.internal.attributes.AttributeRange;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.features.Codec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the {@link ValueDigest} of each feature of a range, on an executor. */
public final class FeatureDigests implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * An array that is written again.
   *
   * @param blankRow one that had no value, or {@link ValueDigest#NO_BLANK}; null if that is not
   *     known
   */
  record Replaced(StoredRows rows, @Nullable Long blankRow) implements Serializable {}

  /** A table's time has no codec. */
  record Column(String subject, int index, @Nullable Codec codec, @Nullable Replaced replaced)
      implements Serializable {}

  private record Place(int table, String type) implements Serializable {}

  private final Map<Place, List<Column>> columns = new HashMap<>();

  FeatureDigests() {}

  void add(int table, String type, Column column) {
    columns.computeIfAbsent(new Place(table, type), absent -> new ArrayList<>()).add(column);
  }

  public List<ValueDigest> of(AttributeRange range) {
    return columns.getOrDefault(new Place(range.table(), range.type()), List.of()).stream()
        .map(column -> digest(range, column))
        .toList();
  }

  private static ValueDigest digest(AttributeRange range, Column column) {
    Attributes attributes = range.attributes();
    Codec codec = column.codec;
    BitSet blank = new BitSet();
    long sum = 0;
    for (int i = 0; i < range.rows().length; i++) {
      int row = range.rows()[i];
      long place = range.first() + i;
      if (row < 0
          || (codec != null && !codec.hasValue(attributes.columns().get(column.index), row))) {
        blank.set(i);
      } else {
        sum +=
            codec == null
                ? Hash.at(place, attributes.times().get(row))
                : ValueDigest.hash(place, attributes.columns().get(column.index).raw(row));
      }
    }
    if (blank.isEmpty()) {
      return new ValueDigest(column.subject, sum, ValueDigest.NO_BLANK, 0);
    }
    long blanked =
        column.replaced == null ? 0 : countWithValues(column.replaced, range.first(), blank);
    return new ValueDigest(column.subject, sum, range.first() + blank.nextSetBit(0), blanked);
  }

  /**
   * Counts which of these rows had a value, by comparing them with a row known to have had none.
   */
  private static long countWithValues(Replaced old, long first, BitSet rows) {
    byte[] blank = new byte[old.rows.rowBytes()];
    if (old.blankRow != null) {
      if (old.blankRow == ValueDigest.NO_BLANK) {
        return rows.cardinality();
      }
      old.rows.read(
          old.blankRow, 1, (row, number) -> System.arraycopy(row, 0, blank, 0, row.length));
    }
    BitSet filled = new BitSet();
    old.rows.read(
        first,
        rows.length(),
        (row, number) -> filled.set((int) (number - first), !Arrays.equals(row, blank)));
    filled.and(rows);
    return filled.cardinality();
  }
}
