package io.graphfeed.djl.internal.engine;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDManager;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.memory.LibraryFolder;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** Starts DJL's PyTorch engine from the class path, with no download and no telemetry. */
public final class TorchEngine {
  /** One file from each of DJL's jars, by which the jar is found. */
  private static final List<String> MARKER_FILES =
      List.of(
          "ai/djl/ndarray/NDManager.class",
          "ai/djl/pytorch/jni/JniUtils.class",
          "jnilib/pytorch.properties",
          "native/lib/pytorch.properties");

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
    requirePresent();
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

  /** The URLs of DJL's jars on this class path, as {@code spark.jars} takes them. */
  public static List<String> jars() {
    List<String> jars = new ArrayList<>();
    for (String file : MARKER_FILES) {
      try {
        if (find(file).openConnection() instanceof JarURLConnection jar) {
          jars.add(jar.getJarFileURL().toString());
        }
      } catch (IOException e) {
        throw new GraphFeedException("cannot find the jar of " + file + ": " + e, e);
      }
    }
    return jars.stream().distinct().toList();
  }

  /** Throws, with the remedy, if one of DJL's jars is not on the class path. */
  public static void requirePresent() {
    MARKER_FILES.forEach(TorchEngine::find);
  }

  private static URL find(String file) {
    URL found = TorchEngine.class.getClassLoader().getResource(file);
    if (found == null) {
      throw new GraphFeedException(
          "this needs DJL's jars api, pytorch-engine, pytorch-jni and pytorch-native-cpu, and the"
              + " class path lacks "
              + file
              + "; './graphfeed --djl-jars' fetches and lists them, as spark-submit's --jars takes them");
    }
    return found;
  }
}
