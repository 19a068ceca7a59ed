package io.graphfeed.loader.spark.internal;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;

/**
 * Shares each open dataset among an executor's tasks. One that no task is using stays open until it
 * has been idle for a while, or another dataset may need its memory.
 */
public final class OpenDatasets {
  public static final String IDLE_TIMEOUT = "spark.graphfeed.idleTimeout";
  private static final String DEFAULT_IDLE_TIMEOUT = "120s";

  private static final Map<Key, Open> OPEN = new HashMap<>();

  private OpenDatasets() {}

  private record Key(String location, String runId, Object settings) {}

  private static final class Open {
    private final Key key;
    private final GraphDataset dataset;
    private final Set<Hold> holds = new HashSet<>();
    // Tells a timer whether the dataset has been used since it was set.
    private long leases;

    Open(Key key, GraphDataset dataset) {
      this.key = key;
      this.dataset = dataset;
    }
  }

  private static final class Hold implements DatasetRef.Lease {
    private final Open open;
    private final long idleMillis;

    Hold(Open open, long idleMillis) {
      this.open = open;
      this.idleMillis = idleMillis;
    }

    @Override
    public GraphDataset dataset() {
      return open.dataset;
    }

    @Override
    public void close() {
      release(this);
    }
  }

  /** A dataset that was opened with other {@code settings} is opened anew. */
  static synchronized DatasetRef.Lease lease(
      String location, String runId, Object settings, Supplier<GraphDataset> opener) {
    long idleMillis = SparkEnv.get().conf().getTimeAsMs(IDLE_TIMEOUT, DEFAULT_IDLE_TIMEOUT);
    Key key = new Key(location, runId, settings);
    Open open = OPEN.get(key);
    if (open == null) {
      // They hold GPU memory, pinned memory and copies on disk that this one may need.
      forget(other -> other.holds.isEmpty());
      GraphDataset opened = opener.get();
      if (!opened.runId().equals(runId)) {
        opened.close();
        throw new GraphFeedException(
            location + " was written again after the driver opened it; open it anew");
      }
      open = new Open(key, opened);
      OPEN.put(key, open);
    }
    Hold hold = new Hold(open, idleMillis);
    open.holds.add(hold);
    open.leases++;
    return hold;
  }

  private static synchronized void release(Hold hold) {
    Open open = hold.open;
    if (!open.holds.remove(hold) || !open.holds.isEmpty()) {
      return;
    }
    if (!open.equals(OPEN.get(open.key))) {
      open.dataset.close();
      return;
    }
    long leases = open.leases;
    CompletableFuture.delayedExecutor(hold.idleMillis, TimeUnit.MILLISECONDS)
        .execute(() -> forget(other -> other.equals(open) && other.leases == leases));
  }

  /** Closes these datasets, each as soon as no task has it. */
  private static synchronized void forget(Predicate<Open> chosen) {
    try (Scope idle = new Scope()) {
      OPEN.values().stream()
          .filter(chosen.and(open -> open.holds.isEmpty()))
          .forEach(open -> idle.own(open.dataset));
      OPEN.values().removeIf(chosen);
    }
  }

  /** Closes every dataset, each as soon as no task has it. A later task opens its dataset anew. */
  public static void closeAll() {
    forget(open -> true);
  }
}
