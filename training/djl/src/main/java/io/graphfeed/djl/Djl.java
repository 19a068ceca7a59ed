package io.graphfeed.djl;

import ai.djl.ndarray.NDManager;
import io.graphfeed.djl.internal.engine.DjlJars;
import io.graphfeed.djl.internal.engine.TorchEngine;
import java.util.List;

/** Starts DJL's PyTorch engine from the class path, with no download and no telemetry. */
public final class Djl {
  private Djl() {}

  /** A manager of arrays on the CPU. The caller closes it. */
  public static NDManager newManager() {
    return TorchEngine.newManager();
  }

  /** The URLs of DJL's jars on this class path, as {@code spark.jars} takes them. */
  public static List<String> jars() {
    return DjlJars.urls();
  }
}
