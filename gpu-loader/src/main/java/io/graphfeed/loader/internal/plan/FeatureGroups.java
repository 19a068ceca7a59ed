package io.graphfeed.loader.internal.plan;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.loader.internal.graph.GraphTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sorts the features that a user named into groups, one for each type that has any. */
public final class FeatureGroups {
  private FeatureGroups() {}

  /** Node types come first. Attached features are keyed as the dataset's are, and all fetched. */
  public static List<FeatureGroup> of(
      GraphDataset dataset,
      GraphTypes types,
      List<String> nodeFeatures,
      Map<String, StoredArray> attached,
      List<String> edgeFeatures,
      boolean repeatsNodes) {
    List<FeatureGroup> groups = new ArrayList<>();
    List<String> wanted = Stream.concat(nodeFeatures.stream(), attached.keySet().stream()).toList();
    List<Map<String, StoredArray>> onNodes =
        choose("feature", types.nodeNames(), dataset::nodeFeatures, attached, wanted);
    for (int type = 0; type < onNodes.size(); type++) {
      groups.add(
          new FeatureGroup(
              false,
              type,
              types.nodeNames().get(type),
              types.nodeCount(type),
              dataset.indices().dtype(),
              !repeatsNodes,
              List.copyOf(onNodes.get(type).keySet()),
              List.copyOf(onNodes.get(type).values())));
    }
    List<Map<String, StoredArray>> onEdges =
        choose("edge feature", types.edgeNames(), dataset::edgeFeatures, Map.of(), edgeFeatures);
    for (int type = 0; type < onEdges.size(); type++) {
      groups.add(
          new FeatureGroup(
              true,
              type,
              types.edgeNames().get(type),
              types.edgeIdLimit(type),
              types.edgeIdType(),
              false,
              List.copyOf(onEdges.get(type).keySet()),
              List.copyOf(onEdges.get(type).values())));
    }
    return groups.stream().filter(group -> !group.arrays().isEmpty()).toList();
  }

  /** What a type's feature is called among those of all these types. */
  public static String key(List<String> types, String type, String name) {
    return types.size() == 1 ? name : type + "/" + name;
  }

  /** For each type, its wanted features by key. A bare name stands for every type that has it. */
  private static List<Map<String, StoredArray>> choose(
      String what,
      List<String> types,
      Function<String, Map<String, StoredArray>> stored,
      Map<String, StoredArray> attached,
      List<String> wanted) {
    List<Map<String, StoredArray>> chosen = new ArrayList<>();
    Set<String> known = new LinkedHashSet<>();
    for (String type : types) {
      Map<String, StoredArray> own = new LinkedHashMap<>();
      stored.apply(type).forEach((name, array) -> own.put(key(types, type, name), array));
      attached.forEach(
          (name, array) -> {
            if (name.startsWith(key(types, type, ""))) {
              own.put(name, array);
            }
          });
      known.addAll(own.keySet());
      Map<String, StoredArray> picked = new LinkedHashMap<>();
      for (String name : wanted) {
        String key = own.containsKey(name) ? name : key(types, type, name);
        if (own.containsKey(key)) {
          picked.put(key, own.get(key));
          known.add(name);
        }
      }
      chosen.add(picked);
    }
    for (String name : wanted) {
      require(
          known.contains(name),
          "there is no %s '%s'; the dataset has %s%s",
          what,
          name,
          known,
          Typos.nearest(name, known));
    }
    return chosen;
  }
}
