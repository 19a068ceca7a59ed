package io.graphfeed.loader.spark.internal.storage;

import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.HadoopStorage;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.slf4j.LoggerFactory;

/** Opens datasets on a Hadoop file system with Spark's settings. */
public final class RemoteDatasets {
  private RemoteDatasets() {}

  /** {@code settings} are a session's, which include its {@code spark.graphfeed} keys. */
  public static RemoteDataset datasetAt(String uri, Configuration settings) {
    CopySettings copies = CopySettings.from(settings::getRaw);
    Consumer<String> log = LoggerFactory.getLogger(RemoteDataset.class)::info;
    return new RemoteDataset(HadoopStorage.folderAt(uri, new InSpark(settings)), copies, log);
  }

  /** With no session. These settings are added to those that {@code spark-submit} passed. */
  public static RemoteDataset datasetAt(
      String uri, Map<String, String> sparkSettings, Consumer<String> log) {
    SparkConf conf = confWith(sparkSettings);
    CopySettings copies = CopySettings.from(key -> conf.get(key, null));
    return new RemoteDataset(folderAt(uri, sparkSettings), copies, log);
  }

  /** With no session, and so only for what this process does alone. */
  public static DatasetFolder folderAt(String uri, Map<String, String> sparkSettings) {
    Configuration settings = SparkHadoopUtil.get().newConfiguration(confWith(sparkSettings));
    return HadoopStorage.folderAt(uri, new InSpark(settings));
  }

  private static SparkConf confWith(Map<String, String> settings) {
    SparkConf conf = new SparkConf();
    settings.forEach(conf::set);
    return conf;
  }

  /** Stops a copy when Spark kills the task that waits for it. */
  private record InSpark(Configuration configuration) implements HadoopStorage.Environment {
    @Override
    public void checkNotCancelled() {
      TaskContext task = TaskContext.get();
      if (task != null) {
        task.killTaskIfInterrupted();
      }
    }
  }
}
