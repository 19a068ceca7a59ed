package io.graphfeed.cli.spark;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.remote.Locations;
import java.io.IOException;
import java.util.Arrays;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A folder of Parquet files or a table, which is touched only once all its rows are written. */
public final class StagedOutput {
  private static final String OWN_FILE = "part-.*\\.parquet|_SUCCESS|\\..*\\.crc";

  private final SparkSession spark;
  private final Path folder;
  private final @Nullable String table;
  private final boolean replace;
  private final FileSystem files;

  /** A table's {@code folder} is one of no use, beside which the rows wait. */
  private StagedOutput(SparkSession spark, Path folder, @Nullable String table, boolean replace) {
    this.spark = spark;
    this.folder = folder;
    this.table = table;
    this.replace = replace;
    try {
      files = folder.getFileSystem(spark.sparkContext().hadoopConfiguration());
      checkFree();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  public static StagedOutput folder(SparkSession spark, String location, boolean replace) {
    require(!location.isEmpty(), "--out is empty");
    Path folder =
        Locations.localPath(location)
            .map(local -> new Path("file", null, local.toAbsolutePath().normalize().toString()))
            .orElseGet(() -> new Path(location));
    require(!folder.isRoot(), "--out is a folder within %s", folder);
    return new StagedOutput(spark, folder, null, replace);
  }

  /** Refuses a table that would be in Spark's own catalog in memory. */
  public static void requireLasting(SparkSession spark, String name) {
    RuntimeConfig conf = spark.conf();
    String first = name.split("\\.", -1)[0].replace("`", "");
    require(
        conf.get("spark.sql.catalogImplementation").equals("hive")
            || !conf.get("spark.sql.defaultCatalog").equals("spark_catalog")
            || (!first.equals("spark_catalog") && conf.contains("spark.sql.catalog." + first)),
        "the table %s would be in a catalog that ends with this command; set up a lasting one with"
            + " --conf, such as spark.sql.catalogImplementation=hive, or use --out",
        name);
  }

  public static StagedOutput table(SparkSession spark, String name, boolean replace) {
    return new StagedOutput(
        spark, new Path(spark.conf().get("spark.sql.warehouse.dir"), "unused"), name, replace);
  }

  /** Whether there is something to replace. */
  private boolean checkFree() throws IOException {
    boolean exists = table == null ? files.exists(folder) : spark.catalog().tableExists(table);
    require(replace || !exists, "%s exists; replace it with --overwrite", this);
    require(
        !exists
            || table != null
            || Arrays.stream(files.listStatus(folder))
                .allMatch(file -> file.isFile() && file.getPath().getName().matches(OWN_FILE)),
        "%s holds something else than predictions, so it is not replaced",
        this);
    return exists;
  }

  public void write(Dataset<Row> rows, long count) {
    Path staged = new Path(beside("partial"), "rows");
    // Spark's default is a type that other readers take for a time with no zone.
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    try {
      try {
        rows.write()
            .option("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false")
            .parquet(staged.toString());
        Dataset<Row> written =
            spark.read().schema(rows.schema()).option("__globPaths__", false).parquet("" + staged);
        if (written.count() != count) {
          throw new GraphFeedException(
              "%s lacks some of the %d rows; the driver and all executors must share that folder"
                  .formatted(staged, count));
        }
        publish(written, staged);
      } finally {
        files.delete(staged.getParent(), true);
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private void publish(Dataset<Row> written, Path staged) throws IOException {
    boolean exists = checkFree();
    if (table != null) {
      written.write().mode(exists ? SaveMode.Overwrite : SaveMode.ErrorIfExists).saveAsTable(table);
      return;
    }
    Path old = beside("old");
    if (exists) {
      rename(folder, old);
    }
    try {
      rename(staged, folder);
    } catch (IOException e) {
      if (exists) {
        rename(old, folder);
      }
      throw e;
    }
    // Last, since an object store moves a folder file by file.
    files.create(new Path(folder, "_SUCCESS")).close();
    files.delete(old, true);
  }

  /** Readers of the parent folder skip a name with an underscore. */
  private Path beside(String suffix) {
    return new Path(folder.getParent(), "_graphfeed-" + UUID.randomUUID() + "." + suffix);
  }

  private void rename(Path from, Path to) throws IOException {
    if (files.exists(to) || !files.rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  private GraphFeedException cannotWrite(IOException cause) {
    return new GraphFeedException("cannot write " + this + ": " + cause.getMessage(), cause);
  }

  @Override
  public String toString() {
    return table == null ? folder.toString().replaceFirst("^file:", "") : table;
  }
}
