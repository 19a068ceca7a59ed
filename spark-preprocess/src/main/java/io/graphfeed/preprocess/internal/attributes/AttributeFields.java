package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.auto.AutoCodec;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says at which of a scan's selected fields each of a table's attributes is.
 *
 * @param columns for each raw column, its field or {@link #NOT_READ}
 * @param splits the same for each task's split column
 * @param listed for a split's list, the flags of all its rows; otherwise 0
 */
public record AttributeFields(
    AttributeSpec spec, int[] columns, int time, int[] splits, long listed)
    implements Serializable {
  static final int NOT_READ = -1;

  /** Appends the fields that a table, or a list that splits it, must have. */
  public static AttributeFields select(
      AttributeSpec spec, @Nullable SplitList list, List<Field> fields) {
    return select(spec, list, spec.time(), fields);
  }

  /** {@code timeColumn} is null if the rows have no time, or get it after the scan. */
  public static AttributeFields select(
      AttributeSpec spec,
      @Nullable SplitList list,
      @Nullable String timeColumn,
      List<Field> fields) {
    int[] columns = new int[spec.columnCount()];
    for (int c = 0; c < columns.length; c++) {
      Codec codec = spec.codec(c);
      boolean wanted = list == null || c == spec.features().size() + list.task();
      columns[c] = NOT_READ;
      if (codec != null && wanted) {
        columns[c] = fields.size();
        fields.addAll(codec.fields());
      }
    }
    int time = timeColumn == null ? NOT_READ : append(fields, Field.time(timeColumn));
    int[] splits = new int[spec.tasks().size()];
    for (int task = 0; task < splits.length; task++) {
      splits[task] =
          list == null && spec.tasks().get(task).split() instanceof SplitRule.ByColumn rule
              ? append(fields, Field.label(rule.column()))
              : NOT_READ;
    }
    long listed = list == null ? 0 : RowFlags.withSplit(RowFlags.LISTED, list.task(), list.split());
    return new AttributeFields(spec, columns, time, splits, listed);
  }

  /** The selected fields, less those of a feature that says itself what it takes them for. */
  public List<Field> described(List<Field> fields) {
    List<Field> rest = new ArrayList<>(fields);
    for (int c = spec.features().size() - 1; c >= 0; c--) {
      if (spec.codec(c) instanceof AutoCodec auto && columns[c] != NOT_READ) {
        rest.subList(columns[c], columns[c] + auto.fields().size()).clear();
      }
    }
    return rest;
  }

  private static int append(List<Field> fields, Field field) {
    fields.add(field);
    return fields.size() - 1;
  }
}
