package io.graphfeed.djl;

import ai.djl.ndarray.NDManager;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.memory.LibraryFolder;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** Starts DJL's PyTorch engine from the class path, with no download and no telemetry. */
public final class Djl {
  /** A file from each of DJL's jars. */
  private static final List<String> MARKS =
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

  private Djl() {}

  /** A manager of arrays on the CPU. The caller closes it. */
  public static synchronized NDManager newManager() {
    requirePresent();
    NDManager manager = started ? Torch.newManager() : TorchVersion.hiddenFrom(Torch::newManager);
    started = true;
    return manager;
  }

  /** The URLs of DJL's jars on this class path, as {@code spark.jars} takes them. */
  public static List<String> jars() {
    List<String> jars = new ArrayList<>();
    for (String mark : MARKS) {
      try {
        if (find(mark).openConnection() instanceof JarURLConnection jar) {
          jars.add(jar.getJarFileURL().toString());
        }
      } catch (IOException e) {
        throw new GraphFeedException("cannot find the jar of " + mark + ": " + e, e);
      }
    }
    return jars.stream().distinct().toList();
  }

  static void requirePresent() {
    MARKS.forEach(Djl::find);
  }

  private static URL find(String mark) {
    URL found = Djl.class.getClassLoader().getResource(mark);
    if (found == null) {
      throw new GraphFeedException(
          "this needs DJL's jars api, pytorch-engine, pytorch-jni and pytorch-native-cpu, and the"
              + " class path lacks "
              + mark
              + "; './graphfeed --djl-jars' fetches and lists them, as spark-submit's --jars takes them");
    }
    return found;
  }
}
