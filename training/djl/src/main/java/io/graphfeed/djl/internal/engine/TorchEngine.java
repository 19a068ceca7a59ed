package io.graphfeed.djl.internal.engine;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDManager;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.memory.LibraryFolder;

/** Starts the PyTorch engine on first use, after turning off DJL's downloads and telemetry. */
public final class TorchEngine {
  static {
    // DJL reads these when its first engine starts.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.getProperties().putIfAbsent("ai.djl.offline", "true");
    LibraryFolder.offerAs("DJL_CACHE_DIR");
    LibraryFolder.offerAs("jna.tmpdir");
  }

  private static boolean started;

  private TorchEngine() {}

  /** A manager of arrays on the CPU. The caller closes it. */
  public static synchronized NDManager newManager() {
    DjlJars.requirePresent();
    NDManager manager =
        started ? baseManager() : TorchVersionVariable.hiddenFrom(TorchEngine::baseManager);
    started = true;
    return manager;
  }

  private static NDManager baseManager() {
    // DJL looks for its engine and natives with this loader, which a notebook or pool may not set.
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(TorchEngine.class.getClassLoader());
    try {
      return Engine.getEngine("PyTorch").newBaseManager(Device.cpu());
    } catch (EngineException e) {
      throw new GraphFeedException(
          "cannot start PyTorch: %s (%s); it needs Linux on x86-64, and 450 MB in ~/.cache or in"
                  .formatted(e.getMessage(), e.getCause())
              + " the folder that DJL_CACHE_DIR names",
          e);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }
}
