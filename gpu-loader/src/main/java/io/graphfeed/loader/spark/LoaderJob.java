package io.graphfeed.loader.spark;

import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.spark.internal.DatasetRef;
import io.graphfeed.loader.spark.internal.RapidsMemoryCheck;
import io.graphfeed.loader.spark.internal.TaskLoaders;
import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** Carries a loader's options and its dataset's location from the driver to tasks. */
final class LoaderJob implements Serializable {
  private static final long serialVersionUID = 1;

  private final DatasetRef dataset;
  private final LoaderBuilder options;

  /** Checks the options, and copies them, since a DataFrame's tasks start later. */
  LoaderJob(SparkSession spark, LoaderBuilder options) {
    this.options = options.validate().copyFor(options.dataset());
    RapidsMemoryCheck.check(spark.sparkContext().getConf(), options);
    this.dataset = DatasetRef.of(spark, options.dataset());
  }

  /** In a task: the options on its executor's dataset, which is held until the task ends. */
  LoaderBuilder optionsOfTask() {
    DatasetRef.Lease lease = dataset.lease();
    TaskLoaders.atTaskEnd(lease::close);
    return options.copyFor(lease.dataset());
  }
}
