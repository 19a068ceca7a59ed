package io.graphfeed.dataset;

import io.graphfeed.dataset.internal.util.ResourceShortage;
import io.graphfeed.dataset.internal.util.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message gives a user the cause and, where there is one, the remedy. Passwords and
 * tokens are taken out of it, and out of its causes.
 */
public class GraphFeedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GraphFeedException(String message) {
    super(Secrets.hide(String.valueOf(message)));
  }

  public GraphFeedException(String message, Throwable cause) {
    super(Secrets.hide(String.valueOf(message)), Secrets.hideIn(cause));
  }

  /**
   * The first such exception in a chain of causes, as when Spark wraps a task's failure. If memory
   * or a disk ran out, it is one that says where, and which setting gives more.
   */
  public static @Nullable GraphFeedException findIn(Throwable failure) {
    GraphFeedException known = firstIn(failure);
    String message = known == null ? null : known.getMessage();
    String shortage =
        ResourceShortage.explain(failure, message, GraphFeedException.class::isInstance);
    return shortage == null ? known : new GraphFeedException(shortage, failure);
  }

  private static @Nullable GraphFeedException firstIn(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof GraphFeedException known) {
        return known;
      }
    }
    return null;
  }
}
