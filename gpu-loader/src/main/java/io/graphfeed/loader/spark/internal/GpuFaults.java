package io.graphfeed.loader.spark.internal;

import io.graphfeed.loader.FatalGpuException;
import io.graphfeed.loader.internal.cuda.driver.FatalErrors;
import org.apache.spark.SparkEnv;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends an executor whose GPU is lost, so that the cluster starts another. */
final class GpuFaults {
  private static final int EXIT_STATUS = 70;
  private static final Logger LOG = LoggerFactory.getLogger(GpuFaults.class);

  private GpuFaults() {}

  /**
   * It halts before Spark hears that the task ended: a retry could otherwise come back here, and
   * shutdown hooks could wait for the GPU.
   */
  static void haltIfAny() {
    FatalGpuException fatal = FatalErrors.first();
    if (fatal == null) {
      return;
    }
    try {
      String notice =
          "executor %s exits with status %d, to be replaced: %s"
              .formatted(SparkEnv.get().executorId(), EXIT_STATUS, fatal.getMessage());
      LOG.error(notice, fatal);
      ExecutorHooks.tellDriver(notice);
    } finally {
      Runtime.getRuntime().halt(EXIT_STATUS);
    }
  }
}
