package io.graphfeed.loader.internal.python;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.tensors.TensorGraph;
import io.graphfeed.dataset.internal.tensors.TensorTopology;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the run of a dataset that a Python loader reads, and opens each run once, so that its
 * loaders share copies and caches.
 */
final class SharedDatasets {
  private static final String LATEST = "latest";

  /** Opens a run of one dataset, or for null the current one. */
  interface Opener {
    GraphDataset open(@Nullable String runId);
  }

  private final Map<List<String>, GraphDataset> open = new HashMap<>();
  private final Map<List<String>, Integer> users = new HashMap<>();
  // By location, the run of the last loader that named no run's id.
  private final Map<String, String> followed = new ConcurrentHashMap<>();
  private final SharedResources topologies = new SharedResources();

  /** Gives the dataset until {@code user} closes. */
  GraphDataset open(Request.Open call, Opener opener, Consumer<String> warnings, Scope user) {
    TensorGraph graph = call.graph();
    if (graph != null) {
      return user.own(topologies.lease())
          .get(graph.key(), TensorTopology.class, () -> new TensorTopology(graph))
          .datasetOf(graph);
    }
    String run = call.run();
    if (run != null && !run.equals(LATEST)) {
      return share(opener.open(run), user);
    }
    GraphDataset chosen = opener.open(null);
    String earlier = followed.get(chosen.location());
    if (run == null && earlier != null && !earlier.equals(chosen.runId())) {
      chosen = afterRewrite(chosen, earlier, call.writtenHere(), opener, warnings);
    }
    followed.put(chosen.location(), chosen.runId());
    return share(chosen, user);
  }

  /** Loaders that are open together, such as a model's for training and testing, read one graph. */
  private GraphDataset afterRewrite(
      GraphDataset latest,
      String earlier,
      boolean writtenHere,
      Opener opener,
      Consumer<String> warnings) {
    String location = latest.location();
    String news = "%s was written again since an earlier loader opened it".formatted(location);
    if (!writtenHere && isOpen(location, earlier)) {
      try {
        GraphDataset same = opener.open(earlier);
        latest.close();
        warnings.accept(
            "%s; this one stays with it on run %s, and run=\"latest\" would read run %s"
                .formatted(news, earlier, latest.runId()));
        return same;
      } catch (InvalidOptionException notKept) {
        // Only the latest is left to read.
      }
    }
    warnings.accept(
        "%s; that one read run %s, and this one reads run %s, whose rows may be other nodes"
            .formatted(news, earlier, latest.runId()));
    return latest;
  }

  private synchronized boolean isOpen(String location, String runId) {
    return open.containsKey(List.of(location, runId));
  }

  /** Takes over {@code opened}, and gives it or its earlier twin. */
  private synchronized GraphDataset share(GraphDataset opened, Scope user) {
    List<String> key = List.of(opened.location(), opened.runId());
    GraphDataset shared = open.computeIfAbsent(key, absent -> opened);
    if (users.merge(key, 1, Integer::sum) > 1) {
      opened.close();
    }
    user.onClose(() -> leave(key, shared));
    return shared;
  }

  private synchronized void leave(List<String> key, GraphDataset dataset) {
    if (users.merge(key, -1, Integer::sum) == 0) {
      users.remove(key);
      open.remove(key);
      dataset.close();
    }
  }
}
