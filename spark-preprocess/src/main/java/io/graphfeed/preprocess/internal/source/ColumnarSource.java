package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.BadInputException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Parquet or ORC files, which Spark reads. */
final class ColumnarSource implements Source {
  private static final int FOOTER_THREADS = 16;

  private final Format format;
  private final FrameSource frame;

  /** The first file with each schema. */
  private final Map<Footer, InputFiles.File> schemas = new LinkedHashMap<>();

  ColumnarSource(SparkSession spark, String location, List<InputFiles.File> all, Format format) {
    this.format = format;
    Configuration conf = spark.sessionState().newHadoopConf();
    List<InputFiles.File> files = all.stream().filter(file -> file.bytes() > 0).toList();
    if (files.isEmpty()) {
      throw new BadInputException(location, "it is empty");
    }
    readSchemas(conf, files);
    try {
      this.frame = new FrameSource(load(spark, conf, location, files), location);
    } catch (BadInputException e) {
      throw e;
    } catch (Exception e) {
      // Also Spark's own, which are checked but undeclared.
      throw InputFiles.unreadable(location, e);
    }
  }

  // In parallel, since each footer is a round trip to an object store.
  private void readSchemas(Configuration conf, List<InputFiles.File> files) {
    ExecutorService pool = Executors.newFixedThreadPool(FOOTER_THREADS);
    try {
      List<CompletableFuture<Footer>> footers =
          files.stream()
              .map(
                  file ->
                      CompletableFuture.supplyAsync(() -> Footer.read(conf, file, format), pool))
              .toList();
      for (int i = 0; i < files.size(); i++) {
        schemas.putIfAbsent(footers.get(i).join(), files.get(i));
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof BadInputException bad ? bad : e;
    } finally {
      pool.shutdownNow();
    }
  }

  private Dataset<Row> load(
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
    boolean partitioned =
        files.stream().anyMatch(file -> new Path(file.path()).getParent().getName().contains("="));
    DataFrameReader reader =
        InputFiles.strictReader(spark)
            .format(format.name().toLowerCase(Locale.ROOT))
            .option("recursiveFileLookup", !partitioned);
    String glob = literal ? InputFiles.escapeGlob(location) : location;
    Dataset<Row> loaded = reader.load(glob);
    if (loaded.inputFiles().length < files.size()) {
      throw new BadInputException(
          location, "it mixes partition folders with other files or folders");
    }
    return partitioned ? reader.schema(withTextPartitions(loaded.schema())).load(glob) : loaded;
  }

  // Spark's guess would take the folder 007 for 7, and read a time in the session's zone.
  private StructType withTextPartitions(StructType guessed) {
    StructType schema = new StructType();
    for (StructField field : guessed.fields()) {
      boolean stored =
          schemas.keySet().stream().anyMatch(footer -> footer.types().containsKey(field.name()));
      schema = stored ? schema.add(field) : schema.add(field.name(), DataTypes.StringType);
    }
    return schema;
  }

  @Override
  public String name() {
    return frame.name();
  }

  @Override
  public Optional<Dataset<Row>> asFrame() {
    return frame.asFrame();
  }

  @Override
  public Selected select(List<Field> fields) {
    List<String> header = List.of(frame.frame().columns());
    fields.forEach(field -> field.names().forEach(this::requireEverywhere));
    for (int[] positions : new Columns(name(), header).of(fields)) {
      for (int position : positions) {
        requireEverywhere(header.get(position));
      }
    }
    return frame.select(fields, format);
  }

  // Spark takes one file's schema, and reads a column that another file lacks as null.
  private void requireEverywhere(String column) {
    Map<String, String> fileOfType = new LinkedHashMap<>();
    schemas.forEach(
        (footer, file) ->
            fileOfType.putIfAbsent(footer.types().getOrDefault(column, "absent"), file.name()));
    if (fileOfType.size() > 1) {
      throw new BadInputException(
          name(),
          "column '%s' is %s; give its files one schema, or pass a DataFrame that unites them"
              .formatted(
                  column,
                  fileOfType.entrySet().stream()
                      .limit(2)
                      .map(entry -> entry.getKey() + " in " + entry.getValue())
                      .collect(Collectors.joining(" but "))));
    }
  }
}
