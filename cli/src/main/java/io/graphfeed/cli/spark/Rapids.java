package io.graphfeed.cli.spark;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.MutableURLClassLoader;

/** Sets up the RAPIDS Accelerator for Spark. */
final class Rapids {
  private static final String PLUGIN = "com.nvidia.spark.SQLPlugin";

  /** On a GPU these give other bits than Spark does, which a job's own queries must not store. */
  private static final List<String> INEXACT =
      List.of(
          "castStringToFloat",
          "castFloatToString",
          "csv.read.float",
          "csv.read.double",
          "json.read.float",
          "json.read.double",
          "variableFloatAgg",
          "improvedFloatOps",
          "incompatibleOps");

  private Rapids() {}

  static void configure(SparkConf conf, boolean isLocal) {
    LauncherJars.add("rapids", PLUGIN);
    Class<?> plugin = plugin();
    if (isLocal && !conf.get("spark.rapids.sql.mode", "").equalsIgnoreCase("explainOnly")) {
      requireGpu();
    }
    append(conf, "spark.plugins", PLUGIN);
    INEXACT.forEach(name -> conf.setIfMissing("spark.rapids.sql." + name + ".enabled", "false"));
    if (!Boolean.getBoolean("SPARK_SUBMIT")) {
      // The plugin adds the classes for this Spark version to a loader like spark-submit's.
      Thread.currentThread()
          .setContextClassLoader(new MutableURLClassLoader(new URL[0], plugin.getClassLoader()));
      if (!isLocal) {
        append(conf, "spark.jars", JavaSparkContext.jarOfClass(plugin));
      }
    }
  }

  private static Class<?> plugin() {
    try {
      return Class.forName(PLUGIN, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      throw new GraphFeedException(
          "--rapids needs the rapids-4-spark jar; give it to spark-submit with --jars", e);
    }
  }

  // The plugin would end the process with a native stack trace.
  private static void requireGpu() {
    try {
      Driver.requireStarted();
    } catch (NoGpuException e) {
      throw new GraphFeedException(
          "--rapids needs a GPU here, or --conf spark.rapids.sql.mode=explainOnly: " + e.reason(),
          e);
    }
  }

  private static void append(SparkConf conf, String key, String... more) {
    conf.set(
        key,
        Stream.concat(Arrays.stream(conf.get(key, "").split(",")), Arrays.stream(more))
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .distinct()
            .collect(Collectors.joining(",")));
  }
}
