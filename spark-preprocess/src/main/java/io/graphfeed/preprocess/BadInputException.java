package io.graphfeed.preprocess;

import io.graphfeed.dataset.GraphFeedException;

/** An input cannot be read, or not without a guess. The message says where, and what to do. */
public final class BadInputException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  public BadInputException(String where, String problem) {
    super(where + ": " + problem);
  }

  /** The cause is in the input, not the code, and a job may reject millions of rows. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
