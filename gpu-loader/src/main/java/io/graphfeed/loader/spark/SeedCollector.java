package io.graphfeed.loader.spark;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.ids.IdMap;
import io.graphfeed.loader.internal.seeds.GivenTimes;
import io.graphfeed.loader.internal.seeds.ListedNodes;
import io.graphfeed.loader.internal.seeds.ListedSeeds;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Checks the rows of {@link SeedJoin#rows} on the driver, and packs them into arrays. */
final class SeedCollector {
  private static final int ROWS = 0;
  private static final int TIME = 1;
  private static final int LABEL = 2;
  private static final int UNKNOWN_IDS = 3;

  private static final class UnknownIdCount {
    long count;
    final Set<String> examples = new LinkedHashSet<>();
  }

  private final SeedColumns columns;
  private final List<String> endTypes;
  private final int maxValues;
  private final int negativeCount;
  private final int labelWidth;
  // The ends, and then the negatives.
  private final List<LongStream.Builder> rows = new ArrayList<>();
  private final LongStream.Builder times = LongStream.builder();
  private final LongStream.Builder labels = LongStream.builder();
  private final Map<String, UnknownIdCount> unknownByType = new TreeMap<>();
  private long count;

  /** Reads one seed, for the lengths of its arrays. */
  SeedCollector(SeedColumns columns, List<String> endTypes, int maxValues) {
    this.columns = columns;
    this.endTypes = endTypes;
    this.maxValues = maxValues;
    boolean floats = columns.label() != null && !columns.labelsAreClasses();
    List<Row> sizes =
        columns
            .selected()
            .selectExpr("size(ids)", floats ? "greatest(size(label), 1)" : "0")
            .takeAsList(1);
    int found = sizes.isEmpty() ? 0 : sizes.get(0).getInt(0) - endTypes.size();
    this.negativeCount = columns.negatives() == null ? 0 : Math.max(1, found);
    this.labelWidth = !floats ? 0 : sizes.isEmpty() ? 1 : sizes.get(0).getInt(1);
    for (int i = 0; i <= endTypes.size(); i++) {
      rows.add(LongStream.builder());
    }
  }

  long maxSeeds() {
    int labelValues = columns.labelsAreClasses() ? 1 : labelWidth;
    return maxValues
        / (endTypes.size() + negativeCount + labelValues + (columns.time() == null ? 0 : 1));
  }

  void checkCount(long seeds) {
    if (seeds > maxSeeds()) {
      throw new GraphFeedException(
          ("the DataFrame has more than %d seeds, and the limit is %d ids, labels, times and"
                  + " negatives together; take it in parts, or preprocess it as a task")
              .formatted(maxSeeds(), maxValues));
    }
  }

  void add(Row seed) {
    // A query that samples can give more rows now than were counted.
    checkCount(++count);
    List<@Nullable Long> found = seed.getList(ROWS);
    checkLength(columns.negatives(), found.size() - endTypes.size(), negativeCount);
    for (int place = 0; place < found.size(); place++) {
      Long row = found.get(place);
      if (row == null) {
        addUnknown(place, seed.<String>getList(UNKNOWN_IDS).get(place));
      } else {
        rows.get(Math.min(place, endTypes.size())).add(row);
      }
    }
    if (columns.time() != null) {
      times.add(present(columns.time(), seed.<Long>getAs(TIME)));
    }
    if (labelWidth > 0) {
      List<Float> values = seed.isNullAt(LABEL) ? List.of() : seed.getList(LABEL);
      checkLength(columns.label(), values.size(), labelWidth);
      values.forEach(value -> labels.add(Float.floatToIntBits(present(columns.label(), value))));
    } else if (columns.label() != null) {
      labels.add(present(columns.label(), seed.<Long>getAs(LABEL)));
    }
  }

  private void addUnknown(int place, @Nullable String id) {
    String text =
        present(place < endTypes.size() ? columns.ends().get(place) : columns.negatives(), id);
    UnknownIdCount unknown =
        unknownByType.computeIfAbsent(
            endTypes.get(Math.min(place, endTypes.size() - 1)), type -> new UnknownIdCount());
    unknown.count++;
    if (unknown.examples.size() < ListedNodes.EXAMPLES) {
      unknown.examples.add(text);
    }
  }

  private static <T> T present(@Nullable String column, @Nullable T value) {
    if (value == null) {
      throw new GraphFeedException(
          "the seeds' column '%s' has a null; fill it in or leave that row out".formatted(column));
    }
    return value;
  }

  private static void checkLength(@Nullable String column, int found, int wanted) {
    if (found != wanted) {
      throw new GraphFeedException(
          "the seeds' column '%s' has %s; every seed needs the same number, 1 or more"
              .formatted(
                  column,
                  found == 0
                      ? "a row with no values"
                      : "rows of %d and of %d values".formatted(wanted, found)));
    }
  }

  ListedSeeds finish(String type) {
    unknownByType.forEach(
        (nodeType, unknown) -> {
          throw IdMap.unknown(nodeType, unknown.count, List.copyOf(unknown.examples));
        });
    List<ListedNodes> nodes =
        rows.stream()
            .<ListedNodes>map(list -> new ListedNodes.ByRow(list.build().toArray()))
            .toList();
    return new ListedSeeds(
        type,
        List.copyOf(nodes.subList(0, endTypes.size())),
        columns.label() == null
            ? null
            : new ListedSeeds.Labels(labels.build().toArray(), labelWidth),
        columns.time() == null ? null : new GivenTimes(times.build().toArray(), columns.timeUnit()),
        negativeCount == 0
            ? null
            : new ListedSeeds.Negatives(nodes.get(endTypes.size()), negativeCount));
  }
}
