package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.AutoFeatures;
import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.Feature;
import io.graphfeed.preprocess.NodeOptions;
import io.graphfeed.preprocess.Transform;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads one entry of a table's {@code features} in a job file. */
final class FeatureEntry {
  private static final List<String> KEYS =
      List.of("name", "columns", "dtype", "width", "fit", "transform");
  private static final String AUTO = "auto";
  private static final List<String> AUTO_KEYS =
      List.of("name", "exclude", "columns", "text_width", "fit");
  private static final List<String> TEXT_ARGUMENTS = List.of("category", "separator");

  private FeatureEntry() {}

  /** Adds an entry of a node table, which may be {@code auto}. */
  static NodeOptions addTo(NodeOptions nodes, YamlNode entry, TableEntry table) {
    return isAuto(entry) ? nodes.features(auto(entry, table)) : nodes.feature(read(entry, table));
  }

  private static boolean isAuto(YamlNode entry) {
    return entry.isMapping()
        ? entry.entries().containsKey(AUTO)
        : !entry.isList() && entry.text().equals(AUTO);
  }

  private static AutoFeatures auto(YamlNode entry, TableEntry table) {
    AutoFeatures auto = AutoFeatures.create();
    if (!entry.isMapping()) {
      return auto;
    }
    YamlNode options = entry.allowing(List.of(AUTO)).get(AUTO).allowing(AUTO_KEYS);
    options.ifPresent("name", name -> auto.name(name.text()));
    options.get("exclude").oneOrMany().forEach(column -> auto.exclude(table.column(column)));
    options.ifPresent(
        "columns",
        kinds ->
            kinds.entries().forEach((c, kind) -> auto.column(c, kind.oneOf(ColumnKind.values()))));
    options.ifPresent("text_width", width -> auto.textWidth((int) width.count(Integer.MAX_VALUE)));
    YamlNode fit = options.get("fit");
    return !fit.isPresent() ? auto : isOnTrain(fit) ? auto.fitOnTrain() : auto.fitOnAll();
  }

  private static boolean isOnTrain(YamlNode fit) {
    return fit.oneOf(new String[] {"all", "train"}).equals("train");
  }

  static Feature read(YamlNode entry, TableEntry table) {
    if (isAuto(entry)) {
      throw entry.error(
          "'auto' is for node tables; name the features of edges, or make them nodes");
    }
    entry.allowing(KEYS);
    YamlNode name = entry.get("name");
    YamlNode columns = entry.get("columns").isPresent() ? entry.get("columns") : name;
    // Transforms come first, since they decide which of the other options make sense.
    Transform[] transforms =
        entry.get("transform").oneOrMany().stream()
            .map(FeatureEntry::transform)
            .toArray(Transform[]::new);
    return entry.blaming(
        () -> {
          Feature feature = Feature.of(name.text(), table.columns(columns)).transform(transforms);
          if (entry.get("dtype").isPresent()) {
            feature = feature.dtype(entry.get("dtype").oneOf(DType.values()));
          }
          if (entry.get("width").isPresent()) {
            feature = feature.width((int) entry.get("width").count(Integer.MAX_VALUE));
          }
          YamlNode fit = entry.get("fit");
          if (!fit.isPresent()) {
            return feature;
          }
          return isOnTrain(fit) ? feature.fitOnTrain() : feature.fitOnAll();
        });
  }

  private static Transform transform(YamlNode step) {
    if (!step.isMapping()) {
      return step.blaming(() -> Transform.named(step.text(), null));
    }
    if (step.entries().size() != 1) {
      throw step.error("a transform is a name, or one 'name: argument'; list several in order");
    }
    Map.Entry<String, YamlNode> only = step.entries().entrySet().iterator().next();
    return step.blaming(() -> Transform.named(only.getKey(), argument(only.getValue())));
  }

  private static Object argument(YamlNode argument) {
    if (argument.isList()) {
      return argument.items().stream().map(YamlNode::numberOrText).toList();
    }
    if (!argument.isMapping()) {
      return argument.numberOrText();
    }
    Map<String, Object> options = new LinkedHashMap<>();
    argument
        .entries()
        .forEach(
            (key, value) ->
                options.put(
                    key, TEXT_ARGUMENTS.contains(key) ? value.text() : value.numberOrText()));
    return options;
  }
}
