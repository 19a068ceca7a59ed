package io.graphfeed.dataset.internal.util;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;

/** Owns resources and closes them, newest first, even if some fail to close. */
public final class Scope implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  public <T extends AutoCloseable> T own(T resource) {
    resources.push(resource);
    return resource;
  }

  public void onClose(Runnable action) {
    resources.push(action::run);
  }

  /** Takes over all that another scope owns, which is then empty. */
  public void adopt(Scope other) {
    while (!other.resources.isEmpty()) {
      resources.push(other.resources.removeLast());
    }
  }

  /** Runs a step that acquires resources, and closes the whole scope if it fails. */
  public <T> T orClose(Supplier<T> step) {
    try {
      return step.get();
    } catch (RuntimeException | Error failure) {
      try {
        close();
      } catch (RuntimeException cleanup) {
        failure.addSuppressed(cleanup);
      }
      throw failure;
    }
  }

  @Override
  public void close() {
    RuntimeException first = null;
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        if (first == null) {
          first = e instanceof RuntimeException unchecked ? unchecked : new RuntimeException(e);
        } else {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
