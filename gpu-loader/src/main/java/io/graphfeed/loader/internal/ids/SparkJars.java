package io.graphfeed.loader.internal.ids;

import io.graphfeed.dataset.GraphFeedException;

/** Checks that Spark's jars, which a loader otherwise runs without, are on the class path. */
public final class SparkJars {
  // It comes with Spark, and original ids need no Spark class besides Parquet's and Hadoop's.
  private static final String MARKER = "org.apache.parquet.hadoop.ParquetFileReader";

  private SparkJars() {}

  /** Call it before the first use of a class that names one of Spark, Hadoop or Parquet. */
  public static void require(String purpose) {
    try {
      Class.forName(MARKER, false, SparkJars.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new GraphFeedException(purpose + " needs Spark's jars; add them to the class path", e);
    }
  }
}
