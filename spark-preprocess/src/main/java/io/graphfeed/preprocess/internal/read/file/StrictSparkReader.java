package io.graphfeed.preprocess.internal.read.file;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Reads files so that a lost or damaged one fails, even if the session would pass over it. RAPIDS
 * ignores a read's own options for that, so such a read belongs to a stricter copy of the session.
 */
public final class StrictSparkReader {
  static final String CHECKSUMS = "parquet.page.verify-checksum.enabled";

  private static final Map<String, String> STRICT =
      Map.of(
          "spark.sql.files.ignoreCorruptFiles", "false",
          "spark.sql.files.ignoreMissingFiles", "false");

  private StrictSparkReader() {}

  /** A DataFrame of the given session, whose scan keeps the strict settings. */
  public static Dataset<Row> load(
      SparkSession spark, Function<DataFrameReader, Dataset<Row>> loading) {
    Dataset<Row> frame = loading.apply(with(spark, Map.of()));
    return frame.sparkSession() != spark
            && frame.queryExecution().analyzed() instanceof LogicalRelation files
        ? spark.baseRelationToDataFrame(files.relation())
        : frame;
  }

  /** The given session stays as it is, since other threads may be using it. */
  public static DataFrameReader with(SparkSession spark, Map<String, String> settings) {
    Map<String, String> wanted = new HashMap<>(settings);
    wanted.putAll(STRICT);
    SQLConf given = spark.sessionState().conf();
    SparkSession session = spark;
    if (!wanted.keySet().stream()
        .allMatch(key -> given.getConfString(key).equals(wanted.get(key)))) {
      session = spark.newSession();
      SQLConf own = session.sessionState().conf();
      synchronized (given.settings()) {
        own.settings().putAll(given.settings());
      }
      own.settings().putAll(wanted);
    }
    // Also as options, which hold if the session is made lenient later.
    return session
        .read()
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false)
        .option(CHECKSUMS, true);
  }
}
