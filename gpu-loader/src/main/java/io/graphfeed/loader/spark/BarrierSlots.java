package io.graphfeed.loader.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphFeedException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** Waits until Spark can run all ranks at once. Spark itself would retry for ten minutes. */
final class BarrierSlots {
  private static final String WAIT = "spark.graphfeed.barrier.wait";
  private static final long POLL_MILLIS = 50;

  private BarrierSlots() {}

  static void await(SparkContext spark, int ranks) {
    SparkConf conf = spark.getConf();
    require(
        spark.isLocal() || !conf.getBoolean("spark.dynamicAllocation.enabled", false),
        "barrier mode needs a fixed number of executors; set spark.dynamicAllocation.enabled=false");
    if (spark.master().startsWith("spark://")) {
      int most =
          conf.getInt("spark.cores.max", Integer.MAX_VALUE) / conf.getInt("spark.task.cpus", 1);
      require(
          ranks <= most,
          "%d ranks must run at once, but spark.cores.max and spark.task.cpus allow %d",
          ranks,
          most);
    }
    awaitRoom(spark, ranks, () -> false);
  }

  /** Fails if there are too few slots for the stated time, unless they become needless. */
  static void awaitRoom(SparkContext spark, int ranks, BooleanSupplier needless) {
    long seconds = spark.getConf().getTimeAsSeconds(WAIT, "120s");
    long start = System.nanoTime();
    for (int slots = slots(spark);
        slots < ranks && !needless.getAsBoolean();
        slots = slots(spark)) {
      require(
          !spark.isLocal(),
          "%d ranks must run at once, but the master %s runs %d tasks; use fewer ranks or more threads",
          ranks,
          spark.master(),
          slots);
      if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) >= seconds) {
        throw new GraphFeedException(
            ("%d ranks must run at once, but after %d s the executors have room for %d; add executors,"
                    + " lower spark.task.cpus or spark.task.resource.gpu.amount, or raise %s")
                .formatted(ranks, seconds, slots, WAIT));
      }
      pause();
    }
  }

  // The count that Spark's own check uses, with cores and GPUs. No public call gives it.
  private static int slots(SparkContext spark) {
    return spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile());
  }

  private static void pause() {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GraphFeedException("interrupted while waiting for executors", e);
    }
  }
}
