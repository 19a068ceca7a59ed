package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.GraphFeedException;

/** There is no driver, no such device, or none that can run the kernels. */
public final class NoGpuException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  private final String reason;

  NoGpuException(String reason) {
    super("no usable GPU: " + reason + "; --device cpu works without one");
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }
}
