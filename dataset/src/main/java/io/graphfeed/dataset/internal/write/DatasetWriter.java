package io.graphfeed.dataset.internal.write;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.commit.GraphBoltPublisher;
import io.graphfeed.dataset.internal.commit.OutputFolder;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.graphbolt.GraphBoltMetadata;
import io.graphfeed.dataset.internal.graphbolt.TorchGraphWriter;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.FileTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.io.RunFiles;
import io.graphfeed.dataset.internal.io.Storage;
import io.graphfeed.dataset.internal.time.TimeScale;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run that writes a dataset, or adds to one. Nothing that a reader sees changes before {@link
 * #commit}, and closing without a commit deletes the run.
 */
public final class DatasetWriter implements AutoCloseable {
  private final OutputFolder folder;
  private final DatasetFolder dataset;
  private final RunFiles files;
  private final List<Manifest.NodeType> nodeTypes = new ArrayList<>();
  private final List<Manifest.EdgeType> edgeTypes = new ArrayList<>();
  private final Map<List<String>, Manifest.Feature> features = new LinkedHashMap<>();
  private final Map<String, Manifest.Task> tasks = new LinkedHashMap<>();
  private final Map<String, Manifest.FileEntry> keptFiles = new TreeMap<>();
  private final Set<String> replacedFiles = new HashSet<>();
  private @Nullable Manifest earlier;
  private @Nullable TopologyTarget target;
  private Manifest.@Nullable Topology topology;
  private @Nullable String rejects;
  private @Nullable Integer keepRuns;
  private @Nullable TimeUnit timeUnit;
  private @Nullable TimeRange timeRange;
  private boolean replacing;
  private boolean finished;

  private DatasetWriter(OutputFolder folder) {
    this.folder = folder;
    this.dataset = folder.dataset();
    this.files = new RunFiles(dataset, folder.run());
  }

  public static DatasetWriter begin(Path directory, boolean overwrite) {
    return begin(DatasetFolder.local(directory), overwrite);
  }

  public static DatasetWriter begin(DatasetFolder dataset, boolean overwrite) {
    try {
      return new DatasetWriter(OutputFolder.claim(dataset, overwrite));
    } catch (IOException e) {
      throw PartWriter.failed(dataset.root(), e);
    }
  }

  /** A run that adds features and tasks to the dataset, and keeps its types and topology. */
  public static DatasetWriter extend(DatasetFolder dataset) {
    // Says what is wrong with a path that holds no dataset, before anything is created there.
    dataset.readManifest();
    DatasetWriter writer = begin(dataset, true);
    try {
      writer.keep(writer.folder.manifestAtStart());
      return writer;
    } catch (IOException e) {
      writer.close();
      throw PartWriter.failed(dataset.root(), e);
    } catch (RuntimeException e) {
      writer.close();
      throw e;
    }
  }

  private void keep(Manifest manifest) throws IOException {
    for (Map.Entry<String, Manifest.FileEntry> file : manifest.files().entrySet()) {
      dataset.checkSize(file.getKey(), file.getValue());
    }
    earlier = manifest;
    nodeTypes.addAll(manifest.nodeTypes());
    edgeTypes.addAll(manifest.edgeTypes());
    topology = manifest.topology();
    rejects = manifest.rejects();
    timeUnit = manifest.unit().orElse(null);
    timeRange = manifest.timeRange();
    manifest.features().forEach(f -> features.put(List.of(f.domain(), f.type(), f.name()), f));
    manifest.tasks().forEach(task -> tasks.put(task.name(), task));
    keptFiles.putAll(manifest.files());
  }

  /** The dataset that this run extends. */
  public Manifest earlier() {
    return requireNonNull(earlier, "this run extends no dataset");
  }

  /** Lets a feature or task take the place of an earlier one of its name. */
  public void replacing() {
    replacing = true;
  }

  /** How many replaced runs the commit keeps, in place of the dataset's own number. */
  public void keepRuns(int count) {
    keepRuns = count;
  }

  /** Whether this writer began by finishing the commit of a job that was stopped. */
  public boolean finishedStoppedCommit() {
    return folder.finishedStoppedCommit();
  }

  /** Throws now what the commit would, if a file of the user's is in the way of GraphBolt's. */
  public void checkRoomForDgl() {
    try {
      new GraphBoltPublisher(dataset).checkNoObstacle();
    } catch (IOException e) {
      throw PartWriter.failed(dataset.root(), e);
    }
  }

  public Storage storage() {
    return dataset.storage();
  }

  /** The folder of this run's files. */
  public String runDirectory() {
    return folder.run();
  }

  /** A folder for intermediate files, deleted when the run ends. */
  public String scratchDirectory() {
    return folder.scratch();
  }

  /** Types are declared in sorted order. {@code idMap} has the checksums of complete files. */
  public void nodeType(String name, long count, List<FilePiece> idMap) {
    files.add(idMap);
    List<String> paths =
        idMap.stream().map(piece -> dataset.relative(piece.file())).distinct().sorted().toList();
    nodeTypes.add(new Manifest.NodeType(name, count, paths));
  }

  public void edgeType(String name, long count, long fingerprint) {
    edgeTypes.add(new Manifest.EdgeType(name, count, fingerprint));
  }

  /** Declares edges whose fingerprint is unknown. */
  public void edgeType(String name, long count) {
    edgeTypes.add(new Manifest.EdgeType(name, count, null));
  }

  /** Creates the array of a declared type's held-out edges. Its features have their rows too. */
  public ArrayTarget heldOutEdges(String edgeType, DType ids, long count) {
    int index = edgeTypes.stream().map(Manifest.EdgeType::name).toList().indexOf(edgeType);
    Manifest.EdgeType type = edgeTypes.get(index);
    ArrayTarget array = files.array("held-out-" + index, ids, count, 2);
    edgeTypes.set(
        index, new Manifest.EdgeType(edgeType, type.count(), type.fingerprint(), array.entry()));
    return array;
  }

  /** Records what the dataset's times count, and the range of its node and edge times. */
  public void times(@Nullable TimeUnit unit, @Nullable TimeRange range) {
    timeUnit = unit;
    timeRange = range;
  }

  /** Creates the files for the types declared so far, with node ids of type {@code ids}. */
  public TopologyTarget topology(DType ids, boolean forDgl, boolean weighted, boolean timed) {
    target = new TopologyTarget(files, nodeTypes, edgeTypes, ids, forDgl, weighted, timed);
    return target;
  }

  /** Takes all parts of the topology, in order. */
  public void wroteTopology(List<TopologyWriter.Part> parts) {
    parts.forEach(part -> files.add(part.pieces()));
    topology = requireNonNull(target).entry(TopologyWriter.Part.maxDegreeOf(parts));
  }

  /** {@code domain} is {@code node} or {@code edge}, and {@code transform} the fitted state. */
  public ArrayTarget feature(
      String domain,
      String type,
      String name,
      @Nullable Map<String, Object> transform,
      DType dtype,
      long... shape) {
    List<String> key = List.of(domain, type, name);
    Manifest.Feature old = features.get(key);
    if (old != null) {
      replace("a feature '" + name + "' of " + type, List.of(old.array()));
    }
    // Files are numbered, so that no name of the user's becomes part of a path.
    ArrayTarget array = files.array("feature-" + features.size(), dtype, shape);
    features.put(key, new Manifest.Feature(domain, type, name, array.entry(), transform));
    return array;
  }

  /** Creates an array for the task that {@link #task} will declare next. */
  public ArrayTarget taskArray(Split split, String role, DType dtype, long... shape) {
    return files.array("task-" + tasks.size() + "-" + split + "-" + role, dtype, shape);
  }

  public void task(Manifest.Task task) {
    Manifest.Task old = tasks.get(task.name());
    if (old != null) {
      replace("a task '" + task.name() + "'", old.arrays());
    }
    tasks.put(task.name(), task);
  }

  private void replace(String what, List<Manifest.Array> arrays) {
    require(
        replacing,
        "the dataset already has %s; choose another name, or replace it with --overwrite",
        what);
    arrays.forEach(array -> replacedFiles.add(array.path()));
  }

  /** Creates the file of rejected rows. Those of an earlier run come first in it. */
  public FileTarget rejects(long bytes, long rows) {
    if (bytes < rows) {
      throw new IllegalArgumentException(rows + " lines do not fit in " + bytes + " bytes");
    }
    long kept = rejects == null ? 0 : requireNonNull(keptFiles.get(rejects)).bytes();
    FileTarget file = files.create("rejects.jsonl", kept + bytes);
    if (rejects != null) {
      dataset.verify(earlier(), rejects);
      try (InputStream in = storage().open(dataset.resolve(rejects), 0);
          PartWriter out = file.openAtByte(0)) {
        out.putAll(in);
        files.add(out.finish());
      } catch (IOException e) {
        throw PartWriter.failed(file.file(), e);
      }
      replacedFiles.add(rejects);
    }
    rejects = dataset.relative(file.file());
    return file.skip(kept);
  }

  public void wrote(List<FilePiece> pieces) {
    files.add(pieces);
  }

  /**
   * Ends the writing, and returns each file that was written in parts with its pieces in order.
   * Where pieces are fragments, the caller assembles the files before it commits.
   */
  public Map<String, List<FilePiece>> finishFiles() {
    if (!finished) {
      finished = true;
      try {
        finishGraphFile();
      } catch (IOException e) {
        throw PartWriter.failed(folder.run(), e);
      }
    }
    return files.created();
  }

  private void finishGraphFile() throws IOException {
    boolean typed = Manifest.isTyped(nodeTypes, edgeTypes);
    boolean ids = TorchGraphWriter.needsEdgeIds(typed, List.copyOf(features.values()));
    TorchGraphWriter graph = target == null ? null : target.graph();
    String old = GraphBoltMetadata.graphPath(keptFiles.keySet()).orElse(null);
    if (old != null && ids != TorchGraphWriter.needsEdgeIds(typed, earlier().features())) {
      graph = TorchGraphWriter.copyOf(dataset, earlier(), files);
      replacedFiles.add(old);
    }
    if (graph != null) {
      graph.finish(files, nodeTypes, edgeTypes, ids);
    }
  }

  /**
   * Makes this run the dataset, then deletes the replaced runs that are not kept.
   *
   * @param rejectedRows those of this run, which add to an earlier one's
   */
  public Manifest commit(String name, long rejectedRows, Map<String, Object> job) {
    finishFiles();
    try {
      Map<String, Manifest.FileEntry> entries = new TreeMap<>(keptFiles);
      entries.keySet().removeAll(replacedFiles);
      entries.putAll(files.seal());
      Manifest manifest =
          new Manifest(
              Manifest.FORMAT_VERSION,
              folder.runId(),
              name,
              nodeTypes,
              edgeTypes,
              requireNonNull(topology),
              List.copyOf(features.values()),
              List.copyOf(tasks.values()),
              timeUnit == null ? null : TimeScale.name(timeUnit),
              timeRange,
              rejectedRows + (earlier == null ? 0 : earlier.rejectedRows()),
              rejects,
              job,
              FilePiece.BLOCK_BYTES,
              entries);
      folder.commit(manifest, keepRuns);
      return manifest;
    } catch (IOException e) {
      throw PartWriter.failed(dataset.root(), e);
    }
  }

  @Override
  public void close() {
    try (folder) {
      files.close();
    } catch (IOException e) {
      throw PartWriter.failed(folder.run(), e);
    }
  }
}
