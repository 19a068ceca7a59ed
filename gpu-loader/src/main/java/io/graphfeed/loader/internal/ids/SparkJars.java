package io.graphfeed.loader.internal.ids;

import io.graphfeed.dataset.GraphFeedException;

/** Checks that Spark's jars, which a loader otherwise runs without, are on the class path. */
public final class SparkJars {
  private static final String MARKER = "org.apache.spark.SparkContext";

  private SparkJars() {}

  /** Call it before the first use of a class that names one of Spark, Hadoop or Parquet. */
  public static void require(String purpose) {
    try {
      Class.forName(MARKER, false, SparkJars.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      String remedy = System.getProperty("graphfeed.sparkRemedy", "add them to the class path");
      throw new GraphFeedException(purpose + " needs Spark's jars; " + remedy, e);
    }
  }
}
