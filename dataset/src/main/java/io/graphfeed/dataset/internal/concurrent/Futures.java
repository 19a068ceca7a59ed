package io.graphfeed.dataset.internal.concurrent;

import io.graphfeed.dataset.GraphFeedException;
import java.util.concurrent.ExecutionException;

/**
 * Waits for another thread's result, and throws its failure as if this thread had done the work.
 */
public final class Futures {
  /** Such as {@code future::get}. */
  public interface Wait<T> {
    T get() throws ExecutionException, InterruptedException;
  }

  private Futures() {}

  /** Throws what the other thread threw. {@code doing} is for messages, such as "training". */
  public static <T> T resultOf(String doing, Wait<T> wait) {
    try {
      return wait.get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof Error error) {
        throw error;
      }
      // Scala throws checked exceptions without declaring them.
      throw cause instanceof RuntimeException unchecked
          ? unchecked
          : new GraphFeedException("failed while " + doing + ": " + cause, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GraphFeedException("interrupted while " + doing, e);
    }
  }
}
