package io.graphfeed.preprocess.internal.jobfile;

import static java.util.stream.Collectors.toCollection;

import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Catches a misspelt node type, which the API would take for a new one with no table. */
final class TypeNameCheck {
  private static final String FROM_COLUMN = "*";

  private TypeNameCheck() {}

  static void check(List<YamlNode> nodes, List<YamlNode> edges) {
    Stream.concat(nodes.stream(), edges.stream()).forEach(TypeNameCheck::checkPattern);
    Set<String> listed =
        nodes.stream().map(entry -> entry.get("type").text()).collect(toCollection(TreeSet::new));
    Set<String> named = new TreeSet<>();
    for (YamlNode entry : edges) {
      YamlNode type = entry.get("type");
      String[] parts = type.text().split(":", -1);
      if (parts.length != 3) {
        throw type.expected("source:relation:destination");
      }
      for (String end : List.of(parts[0], parts[2])) {
        named.add(end);
        checkListed(end, type, listed);
      }
    }
    for (YamlNode entry : nodes) {
      for (YamlNode parent : NodeEntry.referencedTypes(entry)) {
        named.add(parent.text());
        checkListed(parent.text(), parent, listed);
      }
    }
    for (YamlNode entry : nodes) {
      String type = entry.get("type").text();
      if (NodeEntry.isBare(entry) && !covers(named, type)) {
        throw entry.error(
            "'%s' has no path, table, sql or count, and no edge names it%s"
                .formatted(type, Typos.nearest(type, named)));
      }
    }
  }

  private static void checkListed(String type, YamlNode place, Set<String> listed) {
    if (!listed.isEmpty() && !covers(listed, type) && !type.equals(FROM_COLUMN)) {
      throw place.error(
          "'nodes' has no type '%s'%s A type with no table is listed there by its name alone"
              .formatted(type, Typos.nearest(type, listed)));
    }
  }

  private static void checkPattern(YamlNode entry) {
    YamlNode type = entry.get("type");
    boolean isPattern = List.of(type.text().split(":", -1)).contains(FROM_COLUMN);
    if (isPattern && !entry.get("type_from").isPresent()) {
      throw type.error("a type with * needs 'type_from', the column that stands for it");
    }
  }

  private static boolean covers(Set<String> types, String type) {
    return types.contains(type) || types.contains(FROM_COLUMN);
  }
}
