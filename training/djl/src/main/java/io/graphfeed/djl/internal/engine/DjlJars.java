package io.graphfeed.djl.internal.engine;

import io.graphfeed.dataset.GraphFeedException;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/** Finds DJL's jars on the class path. It uses no class of theirs, so it loads without them. */
public final class DjlJars {
  /** One file from each of DJL's jars, by which the jar is found. */
  private static final List<String> MARKER_FILES =
      List.of(
          "ai/djl/ndarray/NDManager.class",
          "ai/djl/pytorch/jni/JniUtils.class",
          "jnilib/pytorch.properties",
          "native/lib/pytorch.properties");

  private DjlJars() {}

  /** The URLs of DJL's jars on this class path, as {@code spark.jars} takes them. */
  public static List<String> urls() {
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
    MARKER_FILES.forEach(DjlJars::find);
  }

  private static URL find(String file) {
    URL found = DjlJars.class.getClassLoader().getResource(file);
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
