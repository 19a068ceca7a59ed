package io.graphfeed.loader.spark.internal;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.LoaderBuilder;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.slf4j.LoggerFactory;

/** Checks, on the driver, that the RAPIDS Accelerator's pool leaves GPU memory to a loader. */
public final class RapidsMemoryCheck {
  private static final String PLUGIN = "com.nvidia.spark.SQLPlugin";
  private static final String POOL = "spark.rapids.memory.gpu.pool";
  private static final String FRACTION = "spark.rapids.memory.gpu.allocFraction";
  private static final String MAX_FRACTION = "spark.rapids.memory.gpu.maxAllocFraction";

  /** From here on, only the quarter that automatic placement leaves to the model remains. */
  private static final double NO_CACHES = 0.75;

  /** Above this, little remains but RAPIDS' own reserve. */
  private static final double NO_BATCHES = 0.95;

  private RapidsMemoryCheck() {}

  public static void check(SparkConf conf, LoaderBuilder options) {
    warning(conf, options).ifPresent(LoggerFactory.getLogger(RapidsMemoryCheck.class)::warn);
  }

  /** Throws if there is no room, and describes the case of little. */
  public static Optional<String> warning(SparkConf conf, LoaderBuilder options) {
    if (!conf.get("spark.plugins", "").contains(PLUGIN)
        || conf.get("spark.rapids.sql.mode", "").equalsIgnoreCase("explainOnly")
        || !options.mayUseGpu()) {
      return Optional.empty();
    }
    double taken = Math.min(conf.getDouble(FRACTION, 1), conf.getDouble(MAX_FRACTION, 1));
    // With no pool, RAPIDS holds memory only while its queries need it.
    boolean pooled = !conf.get(POOL, "").equalsIgnoreCase("none");
    require(!pooled || taken <= NO_BATCHES, "%s", describe(taken, "the loader no room"));
    return taken < NO_CACHES
        ? Optional.empty()
        : Optional.of(describe(taken, "none for the loader's copies and caches"));
  }

  private static String describe(double taken, String left) {
    return ("the RAPIDS Accelerator may take %d%% of the GPU's memory, which leaves %s; lower %s"
            + " and %s, both to 0.4 for example, or load on the cpu device")
        .formatted(Math.round(100 * taken), left, FRACTION, MAX_FRACTION);
  }
}
