package io.graphfeed.cli.html;

import io.graphfeed.dataset.internal.format.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists what {@code features: auto} made of each column, and where its values are. */
final class AutoColumnsTable {
  private AutoColumnsTable() {}

  /** Whether it is either of the two arrays that {@code features: auto} stores. */
  static boolean covers(Manifest.Feature feature) {
    return String.valueOf(stateOf(feature).get("kind")).startsWith("auto");
  }

  private static Map<String, Object> stateOf(Manifest.Feature feature) {
    return Objects.requireNonNullElse(feature.transform(), Map.of());
  }

  static Html of(Manifest.Feature feature) {
    Map<String, Object> state = stateOf(feature);
    if (!"auto".equals(state.get("kind")) || !(state.get("columns") instanceof List<?> columns)) {
      return Html.EMPTY;
    }
    List<Html> rows = new ArrayList<>();
    int values = 0;
    int indexes = 0;
    int used = 0;
    for (Object entry : columns) {
      Map<?, ?> column = (Map<?, ?>) entry;
      String place = "";
      if ("category".equals(column.get("kind"))) {
        place = feature.name() + "_categories[" + indexes++ + "]";
      } else if (column.get("size") instanceof Number size) {
        int end = values + size.intValue() + (Boolean.TRUE.equals(column.get("marked")) ? 1 : 0);
        place = feature.name() + "[" + values + (end > values + 1 ? ":" + end : "") + "]";
        values = end;
      }
      used += place.isEmpty() ? 0 : 1;
      rows.add(
          Html.row(
              String.valueOf(column.get("column")),
              Html.of("<code>%s</code>", place),
              String.valueOf(column.get("note"))));
    }
    return Html.of(
        "<details><summary>%s: %s of %s columns are encoded</summary>%s</details>\n",
        feature.type(),
        used,
        rows.size(),
        Html.table(List.of("Column", "Stored in", "Encoding"), rows));
  }
}
