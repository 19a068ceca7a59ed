package io.graphfeed.djl.internal.model;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.TensorSpec;
import java.io.Serializable;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the model reads of one node type: these feature tensors, concatenated. With none, it reads
 * the node's in-degree if {@code byDegree}, and otherwise a constant.
 *
 * @param categories for each tensor of category indexes, the number of them in each column
 */
public record NodeInputSpec(
    String nodeType,
    List<String> tensors,
    Map<String, List<Long>> categories,
    boolean byDegree,
    int width)
    implements Serializable {

  /** A degree is encoded with a column for each power of two. */
  static final int DEGREE_COLUMNS = 16;

  /** Older checkpoints have no categories. They are sorted, so that a checkpoint's bytes repeat. */
  public NodeInputSpec {
    categories = new TreeMap<>(Objects.requireNonNullElse(categories, Map.of()));
  }

  /** One for each node type, in the dataset's order. */
  static List<NodeInputSpec> of(LoaderBuilder options, boolean temporal) {
    LoaderBuilder nodesOnly = options.copyFor(options.dataset()).edgeFeatures();
    List<TensorSpec> all = nodesOnly.tensors();
    List<TensorSpec> others = nodesOnly.fetchOnlyFor(List.of()).tensors();
    List<TensorSpec> features =
        all.stream()
            .filter(spec -> !others.contains(spec) && !holdsTimes(options.dataset(), spec))
            .toList();

    Set<String> types = options.dataset().nodeTypes().keySet();
    return types.stream()
        .map(
            type ->
                of(
                    type,
                    features.stream()
                        .filter(
                            spec -> types.size() == 1 || typeOf(spec.name(), types).equals(type))
                        .sorted(Comparator.comparing(TensorSpec::name))
                        .toList(),
                    options.dataset().categoryCounts(),
                    temporal))
        .toList();
  }

  private static NodeInputSpec of(
      String type, List<TensorSpec> features, Map<String, List<Long>> counts, boolean temporal) {
    if (features.isEmpty()) {
      // A degree would count edges from a seed's future.
      return new NodeInputSpec(type, List.of(), Map.of(), !temporal, temporal ? 1 : DEGREE_COLUMNS);
    }
    Map<String, List<Long>> categories = new TreeMap<>();
    long width = 0;
    for (TensorSpec spec : features) {
      List<Long> own = counts.get(spec.feature());
      if (own == null) {
        width += spec.rowShape().stream().reduce(1L, Math::multiplyExact);
      } else {
        categories.put(spec.name(), own);
        width += CategoryCodes.width(own);
      }
    }
    return new NodeInputSpec(
        type,
        features.stream().map(TensorSpec::name).toList(),
        categories,
        false,
        Math.toIntExact(width));
  }

  // A raw time, such as 1.6e15 microseconds, would drown every other input.
  private static boolean holdsTimes(GraphDataset dataset, TensorSpec spec) {
    StoredArray array = dataset.features().get(spec.feature());
    return dataset.nodeTypes().keySet().stream()
        .flatMap(type -> dataset.nodeTimes(type).stream())
        .anyMatch(times -> times.equals(array));
  }

  private static String typeOf(String tensor, Collection<String> types) {
    return types.stream()
        .filter(type -> tensor.startsWith(type + "/"))
        .max(Comparator.comparingInt(String::length))
        // The loader adds this prefix to a name that is taken.
        .orElseGet(() -> typeOf(tensor.substring("feature_".length()), types));
  }

  @Override
  public String toString() {
    String columns = "%s (%d columns)".formatted(String.join(", ", tensors), width);
    String fallback = "no features, so " + (byDegree ? "its in-degree" : "a constant");
    return nodeType + ": " + (tensors.isEmpty() ? fallback : columns);
  }
}
