package io.graphfeed.loader.internal.python;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.Scope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps one opening of each version of a dataset, so that its loaders share copies and caches. */
final class Datasets {
  private final Map<List<String>, GraphDataset> open = new HashMap<>();
  private final Map<List<String>, Integer> users = new HashMap<>();

  /** Takes over {@code opened}, and gives it or its earlier twin until {@code user} closes. */
  synchronized GraphDataset share(GraphDataset opened, Scope user) {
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
