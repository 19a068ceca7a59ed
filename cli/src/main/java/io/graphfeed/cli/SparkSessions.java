package io.graphfeed.cli;

import io.graphfeed.dataset.internal.JavaVersion;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Starts Spark, embedded unless the flags or {@code spark-submit} name a master. */
final class SparkSessions {
  private SparkSessions() {}

  /** {@code localTasks} is how many tasks an embedded Spark runs at once, or {@code *}. */
  static SparkSession start(
      SparkOptions options, String command, String localTasks, boolean rapids) {
    options.check();
    JavaVersion.checkRunsHadoop();
    SparkConf conf = new SparkConf();
    options.conf.forEach(conf::set);
    if (options.master != null) {
      conf.setMaster(options.master);
    }
    if (options.memory != null) {
      conf.set("spark.executor.memory", options.memory);
    }
    conf.setIfMissing("spark.master", "local[" + localTasks + "]");
    conf.setIfMissing("spark.app.name", "graphfeed " + command);
    boolean isLocal = conf.get("spark.master").matches("local(\\[.*)?");
    if (!Boolean.getBoolean("SPARK_SUBMIT")) {
      if (isLocal) {
        conf.setIfMissing("spark.ui.enabled", "false");
        conf.setIfMissing("spark.driver.host", "127.0.0.1");
        // Packed blocks hardly shrink, and here they cross no network.
        if (!conf.contains("spark.shuffle.compress")) {
          conf.setIfMissing("spark.io.compression.codec", BufferingCodec.class.getName());
        }
        conf.setIfMissing("spark.shuffle.localDisk.file.output.buffer", "1m");
        // The writer for few partitions writes every block twice.
        conf.setIfMissing("spark.shuffle.sort.bypassMergeThreshold", "0");
        // A job's query would otherwise leave an empty spark-warehouse in the working folder.
        conf.setIfMissing("spark.sql.warehouse.dir", System.getProperty("java.io.tmpdir"));
      } else {
        conf.setIfMissing("spark.jars", String.join(",", JavaSparkContext.jarOfClass(Main.class)));
      }
    }
    if (rapids) {
      Rapids.configure(conf, isLocal);
    }
    return SparkSession.builder().config(conf).getOrCreate();
  }
}
