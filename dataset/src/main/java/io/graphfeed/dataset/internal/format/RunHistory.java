package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The whole content of {@code graphfeed.json}: the current run's manifest, and which replaced runs
 * are kept.
 *
 * @param replaced their ids, the last to be replaced first
 * @param keep how many runs a commit keeps unless it is told otherwise
 */
public record RunHistory(Manifest current, List<String> replaced, int keep) {
  public static final int DEFAULT_KEEP = 2;
  public static final Pattern RUN_ID = Pattern.compile("\\d{8}T\\d{6}-[0-9a-f]{8}");

  /** Where a run's own copy of its manifest is, within the dataset. */
  public static String manifestPath(String runId) {
    return "data/" + runId + "/manifest.json";
  }

  /** The current run, and then the others. */
  public List<String> ids() {
    return Stream.concat(Stream.of(current.runId()), replaced.stream()).toList();
  }

  /** The manifest of one of the runs. Null is the current one. */
  public Manifest manifestOf(@Nullable String runId, ReadOnlyStorage store, String root) {
    if (runId == null || runId.equals(current.runId())) {
      return current;
    }
    if (!replaced.contains(runId)) {
      throw notKept(root, runId, ids());
    }
    String file = ReadOnlyStorage.resolve(root, manifestPath(runId));
    try {
      return ManifestFile.parse(file, store.read(file));
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }

  public static InvalidOptionException notKept(String root, String runId, List<String> kept) {
    return new InvalidOptionException(
        "%s keeps no run '%s', only %s; if it had that run, it was written again since"
            .formatted(root, runId, String.join(", ", kept)));
  }

  /** Says why a run's file is missing, if that is because a later commit dropped the run. */
  public static void checkStillKept(ReadOnlyStorage store, String root, String runId) {
    try {
      List<String> kept = store.readHistory(root).ids();
      if (!kept.contains(runId)) {
        throw new GraphFeedException(
            ("%s was written again after it was opened, and no longer keeps run %s; open it anew."
                    + " A higher --keep-runs keeps runs for longer")
                .formatted(root, runId));
      }
    } catch (DatasetException e) {
      // The missing file says more.
    }
  }
}
