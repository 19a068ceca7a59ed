package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The raw features, labels, times and {@link RowFlags} of a block of rows, by column.
 *
 * @param columns as {@link AttributeSpec#codec} numbers them
 * @param times empty if the table has none
 */
public record Attributes(List<ValueColumn> columns, LongList times, LongList flags)
    implements Serializable {
  public static Attributes empty(int columnCount) {
    return new Attributes(
        Stream.generate(ValueColumn::new).limit(columnCount).toList(),
        new LongList(),
        new LongList());
  }

  /** The rows of all parts, which are at least one, in order. */
  public static Attributes joined(List<Attributes> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Attributes all = empty(parts.get(0).columns.size());
    for (int c = 0; c < all.columns.size(); c++) {
      int column = c;
      List<ValueColumn> own = parts.stream().map(part -> part.columns.get(column)).toList();
      ValueColumn target = all.columns.get(c);
      target.reserve(
          own.stream().mapToInt(ValueColumn::size).sum(),
          Math.toIntExact(own.stream().mapToLong(ValueColumn::byteCount).sum()));
      for (ValueColumn part : own) {
        for (int row = 0; row < part.size(); row++) {
          target.add(part, row);
        }
      }
    }
    for (Attributes part : parts) {
      all.times.addAll(part.times);
      all.flags.addAll(part.flags);
    }
    return all;
  }

  public int size() {
    return flags.size();
  }

  public boolean hasTimes() {
    return times.size() > 0;
  }

  public long byteCount() {
    long bytes = (long) times.byteCount() + flags.byteCount();
    for (int c = 0; c < columns.size(); c++) {
      bytes += columns.get(c).byteCount() + 4L * size();
    }
    return bytes;
  }

  public Attributes select(int[] rows) {
    return new Attributes(
        columns.stream().map(column -> column.select(rows)).toList(),
        hasTimes() ? times.select(rows) : times,
        flags.select(rows));
  }

  /** Drops the rows from this one on, and any that is half written. */
  void truncate(int rows) {
    columns.forEach(column -> column.truncate(rows));
    times.truncate(rows);
    flags.truncate(rows);
  }

  /** Orders two rows by time, then by value, then by their flags, and last by an edge's id. */
  public int compare(AttributeSpec spec, int a, int b) {
    int order = hasTimes() ? Long.compare(times.get(a), times.get(b)) : 0;
    int byId = 0;
    for (int c = 0; c < columns.size() && order == 0; c++) {
      Codec codec = spec.codec(c);
      ValueColumn column = columns.get(c);
      if (codec == null || column.isAbsent(a) || column.isAbsent(b)) {
        order = Boolean.compare(column.isAbsent(a), column.isAbsent(b));
      } else if (codec.isId()) {
        byId = codec.compare(column, a, column, b);
      } else {
        order = codec.compare(column, a, column, b);
      }
    }
    order = order != 0 ? order : Long.compare(flags.get(a), flags.get(b));
    return order != 0 ? order : byId;
  }
}
