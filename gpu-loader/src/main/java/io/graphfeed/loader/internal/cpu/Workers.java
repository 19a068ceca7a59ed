package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.BatchRecipe;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The threads that fill slots, in the order submitted. It is a monitor because executors and their
 * locks allocate for every task.
 */
final class Workers {
  private final BatchRecipe recipe;
  private final MappedSources sources;
  private final ArrayDeque<CpuSlot> queue = new ArrayDeque<>();
  private final Thread[] threads;
  private @Nullable Throwable failure;
  private boolean stopped;

  Workers(BatchRecipe recipe, MappedSources sources, int count) {
    this.recipe = recipe;
    this.sources = sources;
    this.threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(this::work, "graphfeed-worker-" + i);
      threads[i].setDaemon(true);
      // The JVM reports a fault in a mapped file late, at any point in the thread.
      threads[i].setUncaughtExceptionHandler((thread, error) -> fail(error));
      threads[i].start();
    }
  }

  private void work() {
    RowGather gather = new RowGather();
    try (BatchMaker maker = new BatchMaker(recipe, sources)) {
      for (CpuSlot slot = next(); slot != null; slot = next()) {
        sources.checkUnchanged();
        maker.fill(slot);
        for (int i = 0; i < sources.features.length; i++) {
          gather.copy(
              sources.features[i],
              slot.nodes(),
              recipe.idType().bytes() == Long.BYTES,
              slot.nodeCount(recipe.hops()),
              slot.features[i]);
        }
        sources.checkUnchanged();
        finish(slot);
      }
    } catch (InterruptedException e) {
      fail(e);
    }
  }

  private synchronized @Nullable CpuSlot next() throws InterruptedException {
    while (queue.isEmpty() && !stopped) {
      wait();
    }
    return stopped ? null : queue.remove();
  }

  private synchronized void finish(CpuSlot slot) {
    slot.pending = false;
    notifyAll();
  }

  private synchronized void fail(Throwable error) {
    if (failure == null) {
      failure = error;
    }
    stopped = true;
    notifyAll();
  }

  synchronized void submit(CpuSlot slot) {
    slot.pending = true;
    queue.add(slot);
    notifyAll();
  }

  synchronized void await(CpuSlot slot) throws InterruptedException {
    while (slot.pending && failure == null) {
      wait();
    }
    if (slot.pending && failure != null) {
      sources.checkUnchanged();
      throw failure instanceof GraphFeedException known
          ? known
          : new GraphFeedException("a loader thread failed: " + failure, failure);
    }
  }

  synchronized void cancel(CpuSlot slot) {
    if (queue.remove(slot)) {
      slot.pending = false;
    }
    uninterruptibly(() -> await(slot));
  }

  /** Returns once no worker touches a slot any more. */
  void stop() {
    synchronized (this) {
      stopped = true;
      notifyAll();
    }
    for (Thread thread : threads) {
      uninterruptibly(thread::join);
    }
  }

  private interface Wait {
    void run() throws InterruptedException;
  }

  // These waits last one batch at most, and memory must not be reused or freed before they end.
  private static void uninterruptibly(Wait wait) {
    try {
      wait.run();
    } catch (InterruptedException e) {
      try {
        uninterruptibly(wait);
      } finally {
        Thread.currentThread().interrupt();
      }
    }
  }
}
