package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.Splits;
import io.graphfeed.preprocess.internal.read.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the value of a job file's {@code split} key. */
final class SplitEntry {
  private static final List<String> FORMS = List.of("column", "time", "lists");
  private static final List<String> KEYS = List.of("column", "values", "time", "lists");
  private static final List<String> NODE_LIST_KEYS =
      Stream.concat(TableEntry.KEYS.stream(), Stream.of("id")).toList();

  private SplitEntry() {}

  static Splits read(YamlNode split, TableEntry parent) {
    if (!split.isMapping()) {
      double[] shares = shares(split);
      return Splits.byRatio(shares[0], shares[1], shares[2]);
    }
    String form = split.allowing(KEYS).onlyKey(FORMS);
    if (form.equals("column")) {
      return byColumn(parent.column(split.get("column")), split.get("values"));
    }
    split.refusing(List.of("values"), "it goes with 'column'");
    if (form.equals("lists")) {
      return byLists(split.get("lists"), parent);
    }
    List<YamlNode> from = sized(split.get("time"), 2, "two times: where validation and test begin");
    return Splits.byTime(from.get(0).text(), from.get(1).text());
  }

  static double[] shares(YamlNode split) {
    return sized(
            split, 3, "three shares, such as [0.8, 0.1, 0.1], or a mapping with one of " + FORMS)
        .stream()
        .mapToDouble(YamlNode::real)
        .toArray();
  }

  private static List<YamlNode> sized(YamlNode list, int size, String what) {
    if (!list.isList() || list.items().size() != size) {
      throw list.error("expected a list of " + what);
    }
    return list.items();
  }

  private static Splits byColumn(String column, YamlNode values) {
    if (!values.isPresent()) {
      return Splits.byColumn(column);
    }
    Map<String, Split> splits = new LinkedHashMap<>();
    values.entries().forEach((value, split) -> splits.put(value, split.oneOf(Split.values())));
    return Splits.byColumn(column, splits);
  }

  private static Splits byLists(YamlNode lists, TableEntry parent) {
    lists.allowing(Stream.of(Split.values()).map(Split::toString).toList());
    Splits splits = Splits.byLists();
    for (Map.Entry<String, YamlNode> list : lists.entries().entrySet()) {
      Split split = Split.valueOf(list.getKey().toUpperCase(Locale.ROOT));
      splits = withList(splits, split, list.getValue(), parent);
    }
    return splits;
  }

  private static Splits withList(Splits splits, Split split, YamlNode list, TableEntry parent) {
    if (list.isMapping()) {
      list.allowing(parent.holdsEdges() ? TableEntry.KEYS : NODE_LIST_KEYS);
    }
    String id =
        list.isMapping() && list.get("id").isPresent() ? parent.key(list.get("id")) : Field.NODE;
    return parent.open(
        list, file -> splits.list(split, file, id), frame -> splits.list(split, frame, id));
  }
}
