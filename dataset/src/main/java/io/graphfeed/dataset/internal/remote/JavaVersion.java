package io.graphfeed.dataset.internal.remote;

import io.graphfeed.dataset.GraphFeedException;

/** Refuses a Java that the embedded Spark and its Hadoop do not run on. */
public final class JavaVersion {
  private JavaVersion() {}

  public static void checkRunsHadoop() {
    // There Hadoop fails with "getSubject is not supported".
    if (Runtime.version().feature() > 22 && !Boolean.getBoolean("SPARK_SUBMIT")) {
      throw new GraphFeedException(
          "Spark 4.1 does not run on Java "
              + Runtime.version().feature()
              + "; set JAVA_HOME to a JDK 17 or 21");
    }
  }
}
