package io.graphfeed.dataset.internal.commit;

import static io.graphfeed.dataset.internal.commit.RootFile.DGL_PREPROCESSED;
import static io.graphfeed.dataset.internal.commit.RootFile.DGL_RAW;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.format.RunHistory;
import io.graphfeed.dataset.internal.graphbolt.GraphBoltMetadata;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps GraphBolt's two metadata files in step with the manifest. Three files cannot change at
 * once, so a commit withdraws DGL's two before it replaces the manifest: DGL then finds the current
 * run or none.
 */
public final class GraphBoltPublisher {
  private static final String FOLDER = "preprocessed";
  private static final Pattern ARRAY =
      Pattern.compile("data/" + RunHistory.RUN_ID + "/[\\w-]+\\.npy");
  // What GraphBolt puts in the folder when it rebuilds it, beside its metadata.
  private static final String REBUILT_GRAPH = FOLDER + "/fused_csc_sampling_graph.pt";
  private static final String REBUILT_HASHES = FOLDER + "/dataset_hash_value.txt";
  private static final Pattern REBUILT_ARRAY = Pattern.compile("(feature|task)-\\d[\\w-]*\\.npy");
  private static final Pattern GENERATED =
      Pattern.compile("data/" + RunHistory.RUN_ID + "/|" + Pattern.quote(REBUILT_GRAPH));

  private final DatasetFolder dataset;
  private final Storage storage;

  public GraphBoltPublisher(DatasetFolder dataset) {
    this.dataset = dataset;
    this.storage = dataset.storage();
  }

  static boolean areFor(Manifest manifest) {
    return GraphBoltMetadata.graphPath(manifest.files().keySet()).isPresent();
  }

  /** What keeps DGL from opening the current run, whose manifest this is. */
  public static Optional<DatasetException> faultIn(
      ReadOnlyStorage store, String root, Manifest manifest) {
    for (RootFile which : List.of(DGL_RAW, DGL_PREPROCESSED)) {
      String file = ReadOnlyStorage.resolve(root, which.path);
      try {
        boolean exists = store.exists(file);
        // DGL rebuilds the preprocessed one if that is missing.
        if (exists
            ? !describes(textOf(store, file), which, manifest)
            : which == DGL_RAW && areFor(manifest)) {
          return Optional.of(
              new DatasetException(
                  DatasetException.Kind.DAMAGED,
                  file,
                  "%s, as after a commit that was stopped; 'graphfeed restore %s %s' writes it"
                      .formatted(
                          exists ? "DGL would not read the current run" : "the file is missing",
                          root,
                          manifest.runId())));
        }
      } catch (IOException e) {
        throw DatasetException.ofRead(file, e);
      }
    }
    return Optional.empty();
  }

  private static boolean describes(String text, RootFile which, Manifest manifest) {
    if (!areFor(manifest)) {
      return !GENERATED.matcher(text).find();
    }
    return arraysIn(text).equals(arraysIn(new String(contentOf(which, manifest), UTF_8)));
  }

  private static Set<String> arraysIn(String text) {
    return ARRAY.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  private static byte[] contentOf(RootFile which, Manifest manifest) {
    return which == DGL_RAW
        ? GraphBoltMetadata.raw(manifest)
        : GraphBoltMetadata.preprocessed(manifest);
  }

  private static String textOf(ReadOnlyStorage store, String file) throws IOException {
    return store.isFolder(file) ? "" : new String(store.read(file), UTF_8);
  }

  /** A file of the user's that is where one of DGL's would go. */
  Optional<String> obstacle() throws IOException {
    String folder = dataset.resolve(FOLDER);
    if (storage.exists(folder) && !storage.isFolder(folder)) {
      return Optional.of(folder);
    }
    for (RootFile which : List.of(DGL_RAW, DGL_PREPROCESSED)) {
      if (isUsers(which)) {
        return Optional.of(which.in(dataset));
      }
    }
    return Optional.empty();
  }

  private boolean isUsers(RootFile which) throws IOException {
    String file = which.in(dataset);
    return storage.exists(file) && !GENERATED.matcher(textOf(storage, file)).find();
  }

  public void checkNoObstacle() throws IOException {
    Optional<String> file = obstacle();
    if (file.isPresent()) {
      throw new GraphFeedException(
          file.get() + " is not graphfeed's, and GraphBolt's metadata would replace it; move it");
    }
  }

  void stage(Manifest manifest, String runId) throws IOException {
    if (areFor(manifest)) {
      checkNoObstacle();
      for (RootFile which : List.of(DGL_RAW, DGL_PREPROCESSED)) {
        which.stage(dataset, runId, contentOf(which, manifest));
      }
    }
  }

  /** The raw file goes first and comes last, so its absence shows a commit that was stopped. */
  void withdraw() throws IOException {
    for (RootFile which : List.of(DGL_RAW, DGL_PREPROCESSED)) {
      if (storage.exists(which.in(dataset)) && !isUsers(which)) {
        storage.delete(which.in(dataset));
      }
    }
  }

  void publish(Manifest manifest, String runId) throws IOException {
    if (areFor(manifest)) {
      storage.createFolder(dataset.resolve(FOLDER));
      DGL_PREPROCESSED.publish(dataset, runId);
      DGL_RAW.publish(dataset, runId);
    }
  }

  /** Deletes what GraphBolt rebuilt from an earlier run, and nothing else in its folder. */
  void deleteRebuilt() throws IOException {
    if (!storage.isFolder(dataset.resolve(FOLDER))) {
      return;
    }
    storage.delete(dataset.resolve(REBUILT_GRAPH));
    storage.delete(dataset.resolve(REBUILT_HASHES));
    String copies = dataset.resolve(FOLDER + "/data");
    for (String run : storage.namesIn(copies, RunHistory.RUN_ID)) {
      for (String array : storage.namesIn(copies + "/" + run, REBUILT_ARRAY)) {
        storage.delete(copies + "/" + run + "/" + array);
      }
      storage.deleteIfEmpty(copies + "/" + run);
    }
    storage.deleteIfEmpty(copies);
    storage.deleteIfEmpty(dataset.resolve(FOLDER));
  }
}
