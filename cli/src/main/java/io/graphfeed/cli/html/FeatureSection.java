package io.graphfeed.cli.html;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The page's section on each feature's statistics and fitted transforms. */
final class FeatureSection {
  private static final int ITEMS_SHOWN = 5;

  private FeatureSection() {}

  static Html of(GraphDataset data) {
    List<Html> rows = new ArrayList<>();
    List<Html> columns = new ArrayList<>();
    List<Html> chosen = new ArrayList<>();
    List<Html> transforms = new ArrayList<>();
    for (Manifest.Feature feature : data.manifest().features()) {
      String type = feature.type();
      StoredArray array =
          Objects.requireNonNull(
              (GraphSchema.onNodes(feature) ? data.nodeFeatures(type) : data.edgeFeatures(type))
                  .get(feature.name()));
      ColumnStatistics statistics = ColumnStatistics.of(array);
      rows.add(ColumnStatistics.row(statistics.all(), feature.name(), type, array));
      columns.add(statistics.byColumn(feature.name() + " of " + type));
      if (AutoColumnsTable.covers(feature)) {
        chosen.add(AutoColumnsTable.of(feature));
      } else if (feature.transform() != null && !feature.transform().isEmpty()) {
        transforms.add(
            Html.row(feature.name(), type, Html.of("<code>%s</code>", brief(feature.transform()))));
      }
    }
    if (rows.isEmpty()) {
      return Html.note("There are none.");
    }
    return Html.of(
        "%s%s%s%s%s",
        Html.note(
            "Stored values, after any transform. Range, mean and deviation leave out NaN and infinities."),
        Html.table(ColumnStatistics.headings("Feature", "Of", "Array"), rows),
        columns,
        chosen.isEmpty() ? Html.EMPTY : Html.of("<h3>Automatic features</h3>%s", chosen),
        transforms.isEmpty()
            ? Html.EMPTY
            : Html.of(
                "<h3>Fitted transforms</h3>%s%s",
                Html.note("Long lists are cut short here. graphfeed.json has them in full."),
                Html.table(List.of("Feature", "Of", "State"), transforms)));
  }

  private static String brief(@Nullable Object state) {
    if (state instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .filter(entry -> entry.getValue() != null)
          .map(entry -> entry.getKey() + ": " + brief(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (state instanceof Collection<?> items) {
      String end = items.size() > ITEMS_SHOWN ? ", … " + items.size() + " in all]" : "]";
      return items.stream()
          .limit(ITEMS_SHOWN)
          .map(FeatureSection::brief)
          .collect(Collectors.joining(", ", "[", end));
    }
    return state instanceof Double real ? Html.real(real).replace(",", "") : String.valueOf(state);
  }
}
