package io.graphfeed.preprocess.internal.attributes;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.values.ValueColumn;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Rows of one task, in stored order. One that is in no split still has a say in the classes.
 *
 * @param ends the nodes; or the sources, then the destinations
 * @param splits each row's {@link Marks}, as for a table with only this task
 */
public record Seeds(List<Longs> ends, ValueColumn labels, Longs times, Longs splits)
    implements Serializable {
  /** Stored seeds, with the number in each split. */
  public record Part(String task, String type, int[] counts, Stored<Seeds> seeds)
      implements Serializable {}

  public static boolean lacksLabel(AttributeSpec spec, Attributes attributes, int task, int row) {
    return spec.tasks().get(task).label() != null
        && attributes.columns().get(spec.features().size() + task).isAbsent(row);
  }

  /** The given rows of a table, which {@code ends} has an entry each for. */
  public static Seeds of(
      AttributeSpec spec, int task, Attributes attributes, int[] rows, List<Longs> ends) {
    Longs splits = new Longs(rows.length);
    for (int row : rows) {
      Split split = Marks.split(attributes.marks().get(row), task);
      splits.add(Marks.withSplit(0, 0, lacksLabel(spec, attributes, task, row) ? null : split));
    }
    return new Seeds(
        ends,
        attributes.columns().get(spec.features().size() + task).select(rows),
        attributes.hasTimes() ? attributes.times().select(rows) : new Longs(),
        splits);
  }

  int[] rowsIn(Split split) {
    return IntStream.range(0, splits.size())
        .filter(row -> Marks.split(splits.get(row), 0) == split)
        .toArray();
  }

  public Part store(Workspace workspace, String task, String type) {
    int[] counts = Arrays.stream(Split.values()).mapToInt(split -> rowsIn(split).length).toArray();
    return new Part(task, type, counts, workspace.store(this));
  }
}
