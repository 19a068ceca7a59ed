package io.graphfeed.djl.internal.engine;

import io.graphfeed.dataset.GraphFeedException;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Hides the environment variable {@code PYTORCH_VERSION} from DJL. Container images set it to
 * describe Python's PyTorch. DJL takes it as an order to download that version, and no setting
 * overrides that.
 */
final class TorchVersionVariable {
  private static final String VARIABLE = "PYTORCH_VERSION";

  private TorchVersionVariable() {}

  /** Runs DJL's start with the variable out of Java's copy of the environment. */
  static <T> T hiddenFrom(Supplier<T> start) {
    String version = System.getenv().getOrDefault(VARIABLE, "");
    // With a library of the user's own, the version is meant for DJL.
    String library = "PYTORCH_LIBRARY_PATH";
    if (version.isEmpty()
        || System.getenv(library) != null
        || System.getProperty(library) != null) {
      return start.get();
    }
    Map<String, String> environment = writableEnvironment();
    environment.remove(VARIABLE);
    try {
      return start.get();
    } finally {
      environment.put(VARIABLE, version);
    }
  }

  // The launcher and spark-submit both open java.util.
  @SuppressWarnings("unchecked")
  private static Map<String, String> writableEnvironment() {
    try {
      Field wrapped = System.getenv().getClass().getDeclaredField("m");
      wrapped.setAccessible(true);
      return (Map<String, String>) wrapped.get(System.getenv());
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new GraphFeedException(
          "PYTORCH_VERSION would make DJL download another PyTorch; unset it, or give Java"
              + " --add-opens=java.base/java.util=ALL-UNNAMED so that it can be ignored",
          e);
    }
  }
}
