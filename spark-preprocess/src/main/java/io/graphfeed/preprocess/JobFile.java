package io.graphfeed.preprocess;

import io.graphfeed.preprocess.internal.jobfile.JobReader;
import org.apache.spark.sql.SparkSession;

/**
 * A {@link Preprocess} job, described in YAML.
 *
 * <pre>{@code
 * JobFile.read(spark, "jobs/movies.yaml").overwrite().writeTo(uri);
 * }</pre>
 */
public final class JobFile {
  private JobFile() {}

  /**
   * Reads a job file, or a raw GraphBolt {@code metadata.yaml}, on any Hadoop file system. It
   * checks every key and column, and scans no table.
   *
   * @throws BadInputException with the file and line of a mistake
   */
  public static Preprocess read(SparkSession spark, String path) {
    Preprocess job = Preprocess.with(spark);
    JobReader reader = new JobReader(spark, path);
    if (reader.isGraphBolt()) {
      return job.graphBolt(path, edges -> edges);
    }
    reader.configure(job, job::checkLastNodeTable, job::checkLastEdgeTable);
    return job;
  }

  /** Whether it is a raw GraphBolt file, for which {@link Preprocess#graphBolt} takes options. */
  public static boolean isGraphBolt(SparkSession spark, String path) {
    return new JobReader(spark, path).isGraphBolt();
  }
}
