package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@code tasks} of GraphBolt's metadata. */
record DglTasks(DglTopology topology, GraphSchema schema, DglFiles files, Set<String> omissions) {
  // Before DGL 2.2, nodes and pairs had names of their own.
  private static final Set<String> SEEDS = Set.of("seeds", "seed_nodes", "node_pairs");
  private static final Set<String> LABELLED_EDGES =
      Set.of("edge_classification", "edge_multi_label", "edge_regression");

  List<Manifest.Task> read(YamlNode list) {
    List<Manifest.Task> tasks = new ArrayList<>();
    for (YamlNode entry : list.items()) {
      String name = entry.get("name").textOr("task_" + tasks.size());
      if (tasks.stream().anyMatch(task -> task.name().equals(name))) {
        throw entry.error("it repeats the name '" + name + "'");
      }
      tasks.add(task(name, entry));
    }
    return tasks;
  }

  private Manifest.Task task(String name, YamlNode entry) {
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (Split split : Split.values()) {
      for (YamlNode item : entry.get(split + "_set").items()) {
        Manifest.SeedSet set = set(name, split, item);
        if (sets.stream().anyMatch(old -> old.split() == split && old.type().equals(set.type()))) {
          throw item.error("it repeats the type '" + set.type() + "'");
        }
        sets.add(set);
      }
    }
    long pairSets = sets.stream().filter(set -> set.seeds().shape().length == 2).count();
    if (pairSets != 0 && pairSets != sets.size()) {
      throw entry.error("it has both nodes and pairs of nodes as seeds");
    }
    String kind = pairSets == 0 ? null : LABELLED_EDGES.contains(name) ? name : "link_prediction";
    boolean timed = !sets.isEmpty() && sets.stream().allMatch(set -> set.times() != null);
    return new Manifest.Task(
        name, kind, classCount(entry.get("num_classes")), List.of(), sets, timed);
  }

  private static @Nullable Integer classCount(YamlNode value) {
    return value.isPresent() ? Integer.valueOf((int) value.integer(0, Integer.MAX_VALUE)) : null;
  }

  private Manifest.SeedSet set(String task, Split split, YamlNode entry) {
    List<YamlNode> data = entry.get("data").items();
    YamlNode seedEntry =
        data.stream()
            .filter(item -> SEEDS.contains(item.get("name").textOr("")))
            .findFirst()
            .orElseThrow(() -> entry.error("it has no data named 'seeds'"));
    ArrayRegion seeds = files.npy(seedEntry);
    long[] shape = seeds.shape();
    boolean pairs = shape.length == 2 && shape[1] == 2;
    if (!DglTopology.isIndex(seeds) || (shape.length != 1 && !pairs)) {
      throw refusal(seeds, "seeds are int32 or int64, of shape (N,) or (N, 2)");
    }
    String type = topology.typeOf(entry, !pairs);
    Manifest.Array labels = null;
    Manifest.Array times = null;
    for (YamlNode item : data) {
      String name = item.get("name").textOr("");
      if (name.equals("labels")) {
        labels = files.entryFor(perSeed(item, shape[0]));
      } else if (name.equals("timestamp") && areTimes(perSeed(item, shape[0]))) {
        times = files.entryFor(perSeed(item, shape[0]));
      } else if (!SEEDS.contains(name)) {
        omissions.add("the data '%s' of task '%s' is left out".formatted(name, task));
      }
    }
    Manifest.Array checked = files.entryFor(seeds.below("node", schema.seedLimits(type, pairs)));
    return new Manifest.SeedSet(split, type, checked, labels, times);
  }

  private static boolean areTimes(ArrayRegion array) {
    return array.dtype() == DType.INT64 && array.shape().length == 1;
  }

  private ArrayRegion perSeed(YamlNode item, long seeds) {
    ArrayRegion array = files.npy(item);
    if (array.shape()[0] != seeds) {
      throw refusal(array, "there are " + seeds + " seeds");
    }
    return array;
  }

  private static DatasetException refusal(ArrayRegion array, String but) {
    return DatasetException.damaged(
        array.file().path(), "it holds " + array.layout().describe() + ", but " + but);
  }
}
