package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.GraphFeedException;
import org.jspecify.annotations.Nullable;

/**
 * Lets threads through in the order in which they took their turns. A turn that fails ends all
 * later ones, since they count on the rows that it was to store.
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
    if (failure == null) {
      failure = cause;
    }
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
