package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.SharedResources;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An opened dataset. It is thread-safe.
 *
 * <p>It owns the mapped, pinned and GPU copies and the caches that its loaders share. They are
 * freed once it and all of those loaders are closed.
 */
public final class GraphDataset implements AutoCloseable {
  private final Path directory;
  private final Manifest manifest;
  private final StoredArray indptr;
  private final StoredArray indices;
  private final Map<String, StoredArray> features = new LinkedHashMap<>();
  private final List<Task> tasks = new ArrayList<>();
  private final SharedResources resources = new SharedResources();

  private GraphDataset(Path directory) {
    this.directory = directory;
    this.manifest = ManifestFile.read(directory);
    for (String path : manifest.files().keySet()) {
      CheckedFile.of(directory, manifest, path).checkSize();
    }
    indptr = array(manifest.topology().indptr());
    indices = array(manifest.topology().indices());
    manifest.features().forEach(feature -> features.put(feature.name(), array(feature.array())));
    manifest.tasks().forEach(task -> tasks.add(new Task(task, this::array)));
  }

  /**
   * Reads the manifest and checks every file's size and header. Contents are checked against their
   * checksums when they are first used.
   *
   * @throws DatasetException if the dataset is absent, unfinished, too new or damaged
   */
  public static GraphDataset open(Path directory) {
    return new GraphDataset(directory.toAbsolutePath());
  }

  private StoredArray array(Manifest.Array entry) {
    StoredArray array = new StoredArray(CheckedFile.of(directory, manifest, entry.path()), entry);
    array.checkHeader();
    return array;
  }

  public Path directory() {
    return directory;
  }

  public String name() {
    return manifest.name();
  }

  public int formatVersion() {
    return manifest.formatVersion();
  }

  /** Differs each time the dataset is written. */
  public String runId() {
    return manifest.runId();
  }

  public long nodeCount() {
    return indptr.rows() - 1;
  }

  public long edgeCount() {
    return indices.rows();
  }

  public long maxInDegree() {
    return manifest.topology().maxInDegree();
  }

  /** The input rows that preprocessing left out at the user's request. */
  public long rejectedRowCount() {
    return manifest.rejectedRows();
  }

  /** The number of nodes of each type. */
  public Map<String, Long> nodeTypes() {
    Map<String, Long> counts = new LinkedHashMap<>();
    manifest.nodeTypes().forEach(type -> counts.put(type.name(), type.count()));
    return counts;
  }

  /** The number of edges of each type, named {@code source:relation:destination}. */
  public Map<String, Long> edgeTypes() {
    Map<String, Long> counts = new LinkedHashMap<>();
    manifest.edgeTypes().forEach(type -> counts.put(type.name(), type.count()));
    return counts;
  }

  /** The in-edges of node {@code v} are positions {@code indptr[v]} up to {@code indptr[v + 1]}. */
  public StoredArray indptr() {
    return indptr;
  }

  /** The source node of the edge at each position, ascending within each destination. */
  public StoredArray indices() {
    return indices;
  }

  /** Features by name, with a row per node. */
  public Map<String, StoredArray> features() {
    return Collections.unmodifiableMap(features);
  }

  public StoredArray feature(String name) {
    StoredArray feature = features.get(name);
    if (feature == null) {
      throw new InvalidOptionException(
          "there is no feature '%s'; the dataset has %s".formatted(name, features.keySet()));
    }
    return feature;
  }

  public List<Task> tasks() {
    return Collections.unmodifiableList(tasks);
  }

  public Task task(String name) {
    List<String> names = tasks.stream().map(Task::name).toList();
    InvalidOptionException.require(
        names.contains(name), "there is no task '%s'; the dataset has %s", name, names);
    return tasks.get(names.indexOf(name));
  }

  /**
   * The Parquet files, with columns {@code id} and {@code row}, that map a node type's original ids
   * to rows. Empty where the ids were declared to be the rows.
   */
  public List<Path> idMapFiles(String nodeType) {
    for (Manifest.NodeType type : manifest.nodeTypes()) {
      if (type.name().equals(nodeType)) {
        return type.idMap().stream().map(directory::resolve).toList();
      }
    }
    throw new InvalidOptionException(
        "there is no node type '%s'; the dataset has %s".formatted(nodeType, nodeTypes().keySet()));
  }

  /** For graphfeed's own modules; not public API. */
  public SharedResources resources() {
    return resources;
  }

  @Override
  public void close() {
    resources.close();
  }
}
