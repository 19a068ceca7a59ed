package io.graphfeed.preprocess.internal.source;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.text.TextOptions;
import io.graphfeed.preprocess.internal.text.TextSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Chooses the reader for a path. */
public final class Sources {
  private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(US_ASCII);

  private Sources() {}

  /** One column of consecutive integer ids. */
  public static Source range(String name, long firstId, long count) {
    return new RangeSource(name, firstId, count);
  }

  public static Source at(SparkSession spark, String location, @Nullable Format format, TextOptions options) {
    Configuration conf = spark.sparkContext().hadoopConfiguration();
    List<InputFiles.File> files = InputFiles.list(conf, location);
    try {
      if (format == null ? !isParquet(conf, files.get(0)) : format != Format.PARQUET) {
        return new TextSource(conf, location, files, options);
      }
      return new FrameSource(parquet(spark, conf, location, files), location);
    } catch (BadInputException e) {
      throw e;
    } catch (Exception e) {
      // Also Spark's own, which are checked but undeclared.
      throw InputFiles.unreadable(location, e);
    }
  }

  private static Dataset<Row> parquet(
      SparkSession spark, Configuration conf, String location, List<InputFiles.File> files)
      throws IOException {
    Path path = new Path(location);
    FileSystem system = path.getFileSystem(conf);
    boolean literal = system.exists(path);
    if (literal
        && system.getFileStatus(path).isDirectory()
        && system.exists(new Path(path, "_delta_log"))) {
      throw new BadInputException(
          location, "a Delta table's folder also holds deleted rows; pass it as a DataFrame");
    }
    // The folder, not its files, so that Spark finds partition columns. But then it passes over
    // subfolders that are not partitions.
    String glob = literal ? InputFiles.escapeGlob(location) : location;
    boolean partitioned =
        files.stream().anyMatch(file -> new Path(file.path()).getParent().getName().contains("="));
    Dataset<Row> frame = spark.read().option("recursiveFileLookup", !partitioned).parquet(glob);
    if (frame.inputFiles().length < files.stream().filter(file -> file.bytes() > 0).count()) {
      throw new BadInputException(
          location, "it mixes partition folders with other files or folders");
    }
    return frame;
  }

  private static boolean isParquet(Configuration conf, InputFiles.File file) throws IOException {
    try (InputStream in = file.open(conf)) {
      byte[] start = in.readNBytes(PARQUET_MAGIC.length + 1);
      // A text file could start with these letters too, but not with a control byte after them.
      return start.length > PARQUET_MAGIC.length
          && Arrays.equals(start, 0, PARQUET_MAGIC.length, PARQUET_MAGIC, 0, PARQUET_MAGIC.length)
          && start[PARQUET_MAGIC.length] < ' '
          && start[PARQUET_MAGIC.length] != '\t';
    }
  }
}
