package io.graphfeed.loader.spark.internal.storage;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.remote.CopySettings;
import io.graphfeed.dataset.internal.remote.RemoteDataset;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.util.functional.FutureIO;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.slf4j.LoggerFactory;

/** Any Hadoop file system, as the store of remote datasets. */
public final class RemoteDatasets implements ReadOnlyStorage {
  private final FileSystem system;

  private RemoteDatasets(FileSystem system) {
    this.system = system;
  }

  /** {@code settings} are a session's, which include its {@code spark.graphfeed} keys. */
  public static RemoteDataset datasetAt(String uri, Configuration settings) {
    return datasetAt(
        uri,
        settings,
        CopySettings.from(settings::getRaw),
        LoggerFactory.getLogger(RemoteDataset.class)::info);
  }

  /** With no session. These settings are added to those that {@code spark-submit} passed. */
  public static RemoteDataset datasetAt(
      String uri, Map<String, String> sparkSettings, Consumer<String> log) {
    SparkConf conf = new SparkConf();
    sparkSettings.forEach(conf::set);
    CopySettings copies = CopySettings.from(key -> conf.get(key, null));
    return datasetAt(uri, SparkHadoopUtil.get().newConfiguration(conf), copies, log);
  }

  private static RemoteDataset datasetAt(
      String uri, Configuration settings, CopySettings copies, Consumer<String> log) {
    FileSystem system;
    String root;
    try {
      system = new Path(uri).getFileSystem(settings);
      root = system.makeQualified(new Path(uri)).toString();
    } catch (IOException | RuntimeException e) {
      if (e instanceof UnsupportedFileSystemException
          || e.getCause() instanceof ClassNotFoundException) {
        throw new InvalidOptionException(
            "cannot use %s: %s; put that file system's Hadoop connector on Spark's class path"
                .formatted(uri, e.getMessage()));
      }
      throw new GraphFeedException("cannot use " + uri + ": " + e.getMessage(), e);
    }
    return new RemoteDataset(new RemoteDatasets(system), root, copies, log);
  }

  @Override
  public boolean exists(String path) throws IOException {
    return system.exists(new Path(path));
  }

  @Override
  public long size(String file) throws IOException {
    return system.getFileStatus(new Path(file)).getLen();
  }

  @Override
  public boolean isFolder(String path) throws IOException {
    try {
      return system.getFileStatus(new Path(path)).isDirectory();
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  @Override
  public InputStream open(String file, long offset) throws IOException {
    return seek(system.open(new Path(file)), offset);
  }

  /** S3A would otherwise ask for the rest of the file, and drop the connection at the close. */
  @Override
  public InputStream open(String file, long offset, long bytes) throws IOException {
    return seek(
        FutureIO.awaitFuture(
            system
                .openFile(new Path(file))
                .opt("fs.s3a.experimental.input.fadvise", "random")
                .opt("fs.s3a.readahead.range", Long.toString(bytes))
                .build()),
        offset);
  }

  @Override
  public void checkNotCancelled() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
  }

  private static InputStream seek(FSDataInputStream in, long offset) throws IOException {
    try {
      in.seek(offset);
    } catch (IOException e) {
      in.close();
      throw e;
    }
    return in;
  }
}
