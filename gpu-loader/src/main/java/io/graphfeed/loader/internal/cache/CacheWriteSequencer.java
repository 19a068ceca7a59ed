package io.graphfeed.loader.internal.cache;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphFeedException;
import org.jspecify.annotations.Nullable;

/**
 * Makes concurrent fetches write to a cache in the order of their lookups. A fetch takes a turn
 * when it looks its rows up, awaits that turn before it writes, and then passes it on. A turn that
 * fails also fails all later ones, since they count on the rows that it was to store.
 */
public final class CacheWriteSequencer {
  private long taken;
  private long passed;
  private @Nullable Throwable failure;

  public synchronized long take() {
    checkIntact();
    return taken++;
  }

  /** The number of turns that are over. */
  public synchronized long passed() {
    return passed;
  }

  public synchronized void await(long turn) {
    awaitOrFailure(turn);
    checkIntact();
  }

  /** Waits until every turn that was taken is over, or one has failed. */
  public synchronized void drain() {
    awaitOrFailure(taken);
  }

  private void awaitOrFailure(long turn) {
    while (passed < turn && failure == null) {
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new GraphFeedException("interrupted while waiting for a cache", e);
      }
    }
  }

  public synchronized void pass() {
    passed++;
    notifyAll();
  }

  public synchronized void fail(Throwable cause) {
    failure = requireNonNullElse(failure, cause);
    notifyAll();
  }

  public synchronized boolean failed() {
    return failure != null;
  }

  private void checkIntact() {
    if (failure != null) {
      throw failure instanceof GraphFeedException known
          ? known
          : new GraphFeedException("filling a cache failed: " + failure, failure);
    }
  }
}
