package io.graphfeed.preprocess.internal.graphbolt;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.npy.NpyInput;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.yaml.YamlFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A raw {@code metadata.yaml}, checked against its arrays. What cannot be kept is refused. */
final class RawMetadata {
  record SeedSet(Split split, NpyInput seeds, @Nullable NpyInput labels) {}

  record Task(String name, @Nullable Integer classCount, List<SeedSet> sets) {}

  final @Nullable String name;
  final String nodeType;
  final String edgeType;
  final long nodeCount;
  final InputFiles.File edgeFile;

  /** Null if the edges are text. */
  final @Nullable NpyInput edgeArray;

  final Map<String, NpyInput> features = new LinkedHashMap<>();
  final List<Task> tasks = new ArrayList<>();

  private final Configuration conf;
  private final Path folder;

  RawMetadata(Configuration conf, String location) {
    this.conf = conf;
    YamlFile file = YamlFile.read(conf, location);
    this.folder = file.folder();
    YamlNode root = file.root().withNullAsAbsent();
    name = root.get("dataset_name").isPresent() ? root.get("dataset_name").text() : null;
    YamlNode graph = root.get("graph");
    if (!graph.isPresent()) {
      throw root.error("it has no 'graph' key, so it is not a raw GraphBolt metadata.yaml");
    }
    if (!graph.get("feature_data").items().isEmpty()) {
      throw graph.get("feature_data").error("attributes of the topology are not supported");
    }
    YamlNode nodes = onlyItem(graph.get("nodes"));
    YamlNode edges = onlyItem(graph.get("edges"));
    nodeType = nodes.get("type").textOr("node");
    edgeType = edges.get("type").textOr(nodeType + ":edge:" + nodeType);
    if (!edgeType.startsWith(nodeType + ":") || !edgeType.endsWith(":" + nodeType)) {
      throw edges.get("type").error("both ends must be the node type '" + nodeType + "'");
    }
    nodeCount = nodes.get("num").count(RowRules.MAX_NODES);
    edgeFile = fileOf(edges);
    edgeArray = edges.get("format").text().equals("csv") ? null : edgeArray(edges);
    root.get("feature_data").items().forEach(this::addFeature);
    root.get("tasks").items().forEach(this::addTask);
  }

  /** The item of a list that has an entry per type. */
  private static YamlNode onlyItem(YamlNode list) {
    List<YamlNode> items = list.items();
    if (items.size() != 1) {
      throw list.error(
          "it has %d entries, but a graph has exactly one type".formatted(items.size()));
    }
    return items.get(0);
  }

  private InputFiles.File fileOf(YamlNode entry) {
    String path = entry.get("path").text();
    // With no scheme or authority, so that a colon in the name stays part of it.
    Path relative = new Path(null, null, "./" + path);
    return YamlFile.onlyFile(
        conf, path.startsWith("/") ? path : new Path(folder, relative).toString());
  }

  private NpyInput array(YamlNode entry) {
    YamlNode format = entry.get("format");
    if (!format.text().equals("numpy")) {
      throw format.error(
          "'%s' is not supported; save the array with numpy.save".formatted(format.text()));
    }
    return NpyInput.open(conf, fileOf(entry));
  }

  private NpyInput edgeArray(YamlNode entry) {
    NpyInput array = array(entry);
    array.require(
        array.holdsIntegers() && array.header().shape().length == 2 && array.rows() == 2,
        "integers with the shape (2, edges)");
    return array;
  }

  private void addFeature(YamlNode entry) {
    if (!entry.get("domain").text().equals("node")) {
      throw entry.get("domain").error("only node features are supported");
    }
    NpyInput array = array(entry);
    array.require(
        array.rows() == nodeCount && array.header().rowBytes() > 0,
        "a row of values for each of the " + nodeCount + " nodes");
    if (features.put(entry.get("name").text(), array) != null) {
      throw entry.get("name").error("another feature has this name");
    }
  }

  private void addTask(YamlNode entry) {
    List<SeedSet> sets = new ArrayList<>();
    for (Split split : Split.values()) {
      YamlNode perType = entry.get(split + "_set");
      if (!perType.items().isEmpty()) {
        sets.add(seedSet(split, onlyItem(perType).get("data")));
      }
    }
    YamlNode classes = entry.get("num_classes");
    tasks.add(
        new Task(
            entry.get("name").textOr("task-" + tasks.size()),
            classes.isPresent() ? Integer.valueOf((int) classes.count(Integer.MAX_VALUE)) : null,
            sets));
  }

  private SeedSet seedSet(Split split, YamlNode data) {
    NpyInput seeds = null;
    NpyInput labels = null;
    for (YamlNode item : data.items()) {
      switch (item.get("name").text()) {
        case "seeds", "seed_nodes" -> seeds = array(item);
        case "labels" -> labels = array(item);
        default -> throw item.get("name").error("only seeds and labels are supported");
      }
    }
    if (seeds == null) {
      throw data.error("it has no seeds");
    }
    seeds.require(
        seeds.holdsIntegers() && seeds.header().shape().length == 1,
        "a list of node numbers; link tasks are not supported");
    if (labels != null) {
      labels.require(
          labels.rows() == seeds.rows() && labels.header().rowBytes() > 0,
          "a label for each of " + seeds.rows() + " seeds");
    }
    return new SeedSet(split, seeds, labels);
  }
}
