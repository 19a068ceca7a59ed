package io.graphfeed.cli.html;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.SeedSet;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The page's section on each task's seeds and labels, split by split. */
final class TaskSection {
  static final int CLASSES_SHOWN = 50;

  private static final int MAX_CLASSES = 1 << 20;

  private TaskSection() {}

  static Html of(GraphDataset data) {
    return data.tasks().isEmpty()
        ? Html.note("There are none.")
        : Html.of("%s", data.tasks().stream().map(task -> of(data, task)).toList());
  }

  private static Html of(GraphDataset data, Task task) {
    List<Html> sets = new ArrayList<>();
    Map<Split, List<StoredArray>> labels = new EnumMap<>(Split.class);
    List<Split> splits = List.of(Split.values());
    long total =
        splits.stream()
            .flatMap(split -> task.sets(split).values().stream())
            .mapToLong(set -> set.seeds().rows())
            .sum();
    for (Split split : splits) {
      for (SeedSet set : task.sets(split).values()) {
        String stored = set.labels().map(StoredArray::toString).orElse("none");
        sets.add(Html.row(split, set.type(), Html.share(set.seeds().rows(), total), stored));
        set.labels()
            .ifPresent(array -> labels.computeIfAbsent(split, key -> new ArrayList<>()).add(array));
      }
    }
    return Html.of(
        "<h3>%s <small>%s</small></h3>%s%s%s",
        task.name(),
        task.kind().replace('_', ' '),
        Html.table(List.of("Split", "Type", "Seeds", "Labels"), sets),
        timeline(task, data.timeUnit().orElse(null)),
        labels.isEmpty() ? Html.EMPTY : labels(task, labels));
  }

  /** Of two classes it follows the second, and of more the largest. */
  private static Html timeline(Task task, @Nullable TimeUnit unit) {
    if (task.allSets().stream().allMatch(set -> set.times().isEmpty())) {
      return Html.EMPTY;
    }
    int classes = task.kind().endsWith("classification") ? task.classCount().orElse(0) : 0;
    String title = task.kind().endsWith("multi_label") ? "Share of labels set" : "Mean label";
    DoubleUnaryOperator measure = label -> label;
    if (classes > 0) {
      int code = classes == 2 ? 1 : classes > MAX_CLASSES ? 0 : largestClass(task, classes);
      List<String> names = task.classNames();
      title = "Share of class " + (code < names.size() ? names.get(code) : code);
      measure = label -> label == code ? 1 : 0;
    }
    LabelTimeline timeline = LabelTimeline.of(task, measure).orElse(null);
    return timeline == null ? Html.EMPTY : new TimelineFigures(timeline, unit).draw(title);
  }

  private static int largestClass(Task task, int classes) {
    long[] counts =
        count(
            task.allSets().stream().flatMap(set -> set.labels().stream()).toList(), classes, false);
    return IntStream.range(0, classes).reduce(0, (a, b) -> counts[b] > counts[a] ? b : a);
  }

  private static Html labels(Task task, Map<Split, List<StoredArray>> labels) {
    List<StoredArray> arrays = labels.values().stream().flatMap(List::stream).toList();
    boolean multi = task.kind().endsWith("multi_label");
    long width = multi ? width(arrays.get(0)) : 1;
    long classes = multi ? width : task.classCount().orElse(0);
    if (classes > 0
        && classes <= MAX_CLASSES
        && !task.kind().endsWith("regression")
        && arrays.stream().allMatch(array -> width(array) == width)) {
      return classTable(task, labels, (int) classes, multi);
    }
    List<Html> rows = new ArrayList<>();
    List<Html> columns = new ArrayList<>();
    labels.forEach(
        (split, ofSplit) -> {
          for (StoredArray array : ofSplit) {
            ColumnStatistics statistics = ColumnStatistics.of(array);
            rows.add(ColumnStatistics.row(statistics.all(), split));
            columns.add(statistics.byColumn(split.toString()));
          }
        });
    return Html.of("%s%s", Html.table(ColumnStatistics.headings("Labels of"), rows), columns);
  }

  private static long width(StoredArray array) {
    return array.rowBytes() / array.dtype().bytes();
  }

  /** The seeds in each class, and last those whose label is no class. */
  private static long[] count(List<StoredArray> arrays, int classes, boolean multi) {
    long[] counts = new long[classes + 1];
    for (StoredArray array : arrays) {
      try (MappedArray labels = array.map()) {
        for (long i = 0; i < labels.length(); i++) {
          double label = labels.getDouble(i);
          if (multi) {
            counts[(int) (i % classes)] += label > 0 ? 1 : 0;
          } else {
            counts[
                label >= 0 && label < classes && label == Math.rint(label)
                    ? (int) label
                    : classes]++;
          }
        }
      }
    }
    return counts;
  }

  private static Html classTable(
      Task task, Map<Split, List<StoredArray>> labels, int classes, boolean multi) {
    List<long[]> counts =
        labels.values().stream().map(arrays -> count(arrays, classes, multi)).toList();
    long[] seeds =
        labels.values().stream()
            .mapToLong(arrays -> arrays.stream().mapToLong(StoredArray::rows).sum())
            .toArray();
    long[] totals = new long[classes + 1];
    Arrays.setAll(totals, code -> counts.stream().mapToLong(split -> split[code]).sum());
    IntStream largest =
        IntStream.range(0, classes)
            .boxed()
            .sorted(Comparator.comparingLong(code -> -totals[code]))
            .limit(CLASSES_SHOWN)
            .mapToInt(Integer::intValue);
    List<String> names = task.classNames();
    List<Html> rows = new ArrayList<>();
    for (int code :
        IntStream.concat(largest, IntStream.of(classes).filter(c -> totals[c] > 0)).toArray()) {
      List<Object> cells = new ArrayList<>();
      cells.add(code == classes ? "" : Integer.toString(code));
      cells.add(code == classes ? "(no class)" : code < names.size() ? names.get(code) : "");
      for (int split = 0; split < seeds.length; split++) {
        cells.add(Html.share(counts.get(split)[code], seeds[split]));
      }
      rows.add(Html.row(cells.toArray()));
    }
    List<String> headings = new ArrayList<>(List.of("Code", "Class"));
    labels.keySet().forEach(split -> headings.add(split.toString()));
    return Html.of(
        "%s%s",
        classes > CLASSES_SHOWN
            ? Html.note("The ", CLASSES_SHOWN, " largest of ", classes, " classes.")
            : Html.EMPTY,
        Html.table(headings, rows));
  }
}
