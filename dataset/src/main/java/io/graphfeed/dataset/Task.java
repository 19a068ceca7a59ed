package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/** What a model learns from a dataset, given as seeds and labels for each split. */
public final class Task {
  private final Manifest.Task entry;
  private final Map<Split, Map<String, SeedSet>> sets = new EnumMap<>(Split.class);

  Task(Manifest.Task entry, Function<Manifest.Array, StoredArray> arrays) {
    this.entry = entry;
    for (Manifest.SeedSet set : entry.sets()) {
      sets.computeIfAbsent(set.split(), split -> new LinkedHashMap<>())
          .put(set.type(), new SeedSet(set, arrays));
    }
  }

  public String name() {
    return entry.name();
  }

  /**
   * One of {@code nodes} (seeds alone, or labels of no stated meaning), {@code
   * node_classification}, {@code node_multi_label}, {@code node_regression}, {@code
   * link_prediction}, {@code edge_classification}, {@code edge_multi_label} and {@code
   * edge_regression}.
   */
  public String kind() {
    return GraphSchema.kind(entry);
  }

  /** Whether its seeds are pairs of nodes. */
  public boolean onEdges() {
    return !kind().startsWith("node");
  }

  /** Whether time divides its splits. For a dataset of DGL's, whether its seeds have times. */
  public boolean isSplitByTime() {
    return entry.splitByTime();
  }

  /** Whether all its seeds have times. They then sample only from their past by default. */
  public boolean hasTimes() {
    return !entry.sets().isEmpty() && entry.sets().stream().allMatch(set -> set.times() != null);
  }

  /** The number of classes, if the labels are classes. */
  public OptionalInt classCount() {
    return entry.numClasses() == null ? OptionalInt.empty() : OptionalInt.of(entry.numClasses());
  }

  /** The original label of each class code. Empty where the labels kept their own values. */
  public List<String> classNames() {
    return List.copyOf(entry.classes());
  }

  /** The node types, or the edge types, that its seeds have. */
  public List<String> types() {
    return entry.sets().stream().map(Manifest.SeedSet::type).distinct().toList();
  }

  /** The seeds of every split and type. */
  public List<SeedSet> allSets() {
    return sets.values().stream().flatMap(byType -> byType.values().stream()).toList();
  }

  /** A split's seeds by type. Empty if the task lacks the split. */
  public Map<String, SeedSet> sets(Split split) {
    return Collections.unmodifiableMap(sets.getOrDefault(split, Map.of()));
  }

  /**
   * The seeds of a task on one type.
   *
   * @throws InvalidOptionException if it has several {@link #types}
   */
  public Map<Split, SeedSet> sets() {
    InvalidOptionException.require(
        types().size() <= 1,
        "task '%s' has seeds of the types %s; ask for them with sets(split)",
        name(),
        types());
    Map<Split, SeedSet> only = new EnumMap<>(Split.class);
    sets.forEach((split, byType) -> only.put(split, byType.values().iterator().next()));
    return Collections.unmodifiableMap(only);
  }
}
