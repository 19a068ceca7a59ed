package io.graphfeed.dataset.internal.graphbolt;

import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.GraphSchema;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Works out the manifest of a folder that GraphBolt's {@code OnDiskDataset} preprocessed. */
public final class DglDataset {
  private static final int NO_FORMAT_VERSION = 0;
  private static final String GRAPH_TYPE = "FusedCSCSamplingGraph";

  private final DglFiles files;
  private final YamlNode root;
  private final DglTopology topology;
  private final DglTimes times;
  private final GraphSchema schema;
  private final Set<String> omissions = new LinkedHashSet<>();

  /** A folder of graphfeed's has GraphBolt's metadata too, but only its manifest is the truth. */
  public static boolean isAt(Path directory) {
    return !Files.exists(directory.resolve(ManifestFile.NAME))
        && !Files.exists(directory.resolve(ManifestFile.LOCK_NAME))
        && Files.isRegularFile(directory.resolve(GraphSchema.DGL_METADATA));
  }

  public static DatasetContents read(Path directory) {
    DglDataset dataset = new DglDataset(directory);
    return new DatasetContents(
        dataset.manifest(Objects.toString(directory.normalize().getFileName(), "dataset")),
        dataset.files::regionOf,
        dataset.files.checked,
        true,
        List.copyOf(dataset.omissions),
        dataset.times.found());
  }

  private DglDataset(Path directory) {
    Path metadata = directory.resolve(GraphSchema.DGL_METADATA);
    files = new DglFiles(directory);
    root = DglFiles.metadata(metadata);
    YamlNode entry = root.get("graph_topology");
    if (!entry.get("type").text().equals(GRAPH_TYPE)) {
      throw entry.get("type").error("it is not " + GRAPH_TYPE);
    }
    Path file = files.find(entry.get("path"));
    TorchGraphReader graph = new TorchGraphReader(file);
    files.checked.addAll(graph.entries());
    topology = new DglTopology(file, graph);
    schema = new GraphSchema(file, topology.nodeTypes, topology.edgeTypes);
    topology.edgeTypes.forEach(type -> schema.ends(type.name()));
    times = new DglTimes(directory, root, graph, topology);
    for (String group : List.of(DglTimes.NODE_ATTRIBUTES, DglTopology.EDGE_ATTRIBUTES)) {
      graph.names(group).stream()
          .filter(name -> !name.equals(DglTopology.EDGE_IDS) && !times.wereRead(name))
          .forEach(
              name -> omissions.add("'%s' in the graph's %s is left out".formatted(name, group)));
    }
  }

  private Manifest manifest(String folderName) {
    List<Manifest.Feature> features = features();
    List<Manifest.Task> tasks =
        new DglTasks(topology, schema, files, omissions).read(root.get("tasks"));
    return new Manifest(
        NO_FORMAT_VERSION,
        files.runId(),
        root.get("dataset_name").textOr(folderName),
        topology.nodeTypes,
        topology.edgeTypes,
        new Manifest.Topology(
            files.entryFor(topology.indptr),
            files.entryFor(topology.indices),
            topology.maxInDegree,
            topology.types == null ? null : files.entryFor(topology.types),
            topology.ids == null ? null : files.entryFor(topology.ids),
            null,
            times.byPosition == null ? null : files.entryFor(times.byPosition)),
        features,
        tasks,
        null,
        null,
        0,
        null,
        Map.of(),
        0,
        Map.of());
  }

  private List<Manifest.Feature> features() {
    List<Manifest.Feature> features = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    for (YamlNode entry : root.get("feature_data").items()) {
      String domain = entry.get("domain").text();
      String name = entry.get("name").text();
      if (domain.equals("graph")) {
        omissions.add("the graph feature '" + name + "' is left out");
      } else if (!domain.equals("node") && !domain.equals("edge")) {
        throw entry.get("domain").error("it is not node, edge or graph");
      } else if (domain.equals("edge") && topology.ids == null) {
        omissions.add(
            "the edge feature '%s' is left out: nothing ties its rows to edges".formatted(name)
                + " unless DGL preprocesses with include_original_edge_id=True");
      } else {
        String type = topology.typeOf(entry, domain.equals("node"));
        var feature =
            new Manifest.Feature(domain, type, name, files.entryFor(files.npy(entry)), null);
        schema.checkRows(files.directory, feature);
        if (!seen.add(List.of(domain, type, name))) {
          throw entry.error("it repeats the feature '" + name + "'");
        }
        features.add(feature);
      }
    }
    return features;
  }
}
