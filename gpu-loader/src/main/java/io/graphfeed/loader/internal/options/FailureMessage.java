package io.graphfeed.loader.internal.options;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.options.model.Spelling;

/** A failure as one message for the user, and whether wrong options caused it. */
public record FailureMessage(String error, boolean usage) {
  public FailureMessage {
    error = Secrets.hide(error);
  }

  /** With options named as Python's keywords. */
  public static FailureMessage of(Throwable failure) {
    return of(failure, Spelling.KEYWORD);
  }

  public static FailureMessage of(Throwable failure, Spelling spelling) {
    GraphFeedException known = GraphFeedException.findIn(failure);
    if (known instanceof InvalidOptionException mistake) {
      return new FailureMessage(mistake.message(spelling::of), true);
    }
    if (known instanceof NoGpuException noGpu) {
      String cpu = spelling.of(SamplingOptions.DEVICE.name(), Device.CPU);
      return new FailureMessage(
          "no usable GPU: %s; %s works without one".formatted(noGpu.reason(), cpu), false);
    }
    if (known != null) {
      return new FailureMessage(String.valueOf(known.getMessage()), false);
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String cause = root.toString().lines().findFirst().orElse("");
    return new FailureMessage(
        "the job failed: " + cause + " (GRAPHFEED_LOG=warn shows more)", false);
  }

  /** Whether the user has asked for stack traces. */
  public static boolean isLogged() {
    return System.getenv("GRAPHFEED_LOG") != null;
  }
}
