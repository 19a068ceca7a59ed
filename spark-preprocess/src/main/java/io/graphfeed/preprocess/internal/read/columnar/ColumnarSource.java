package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.ColumnNameHint;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.FileRelations;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.ParallelRequests;
import io.graphfeed.preprocess.internal.read.file.ReadFailures;
import io.graphfeed.preprocess.internal.read.file.StrictSparkReader;
import io.graphfeed.preprocess.internal.read.frame.FrameColumn;
import io.graphfeed.preprocess.internal.read.frame.FrameRows;
import io.graphfeed.preprocess.internal.read.frame.FrameSchema;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A table in Parquet or ORC files. Parquet's numbers, texts and lists of numbers are read from
 * their pages. Spark's scan reads the rest, unless Spark lacks a chosen column's type or would hold
 * too much of it in memory.
 */
public final class ColumnarSource implements TableSource {
  private static final long BATCH_BYTES = 32 << 20;
  private static final long GROUP_BYTES = 256 << 20;

  private final SparkSession spark;
  private final Configuration conf;
  private final String location;
  private final List<InputFiles.File> files = new ArrayList<>();
  private final FileFormat format;
  private final StructType stored;
  private final boolean partitioned;
  private @Nullable FrameSource frame;
  private final ColumnarFooter first;

  /** The first file with each set of column types. */
  private final Map<Map<String, String>, InputFiles.File> schemas = new LinkedHashMap<>();

  /** Each column's largest size in any file. */
  private final Map<String, ColumnarFooter.Size> sizes = new HashMap<>();

  private boolean sparkCanOpen = true;
  private boolean encrypted;

  public ColumnarSource(
      SparkSession spark, String location, List<InputFiles.File> all, FileFormat format) {
    this.spark = spark;
    this.conf = spark.sessionState().newHadoopConf();
    this.location = location;
    this.format = format;
    List<InputFiles.File> listed = all.stream().filter(file -> file.bytes() > 0).toList();
    if (listed.isEmpty()) {
      throw new BadInputException(location, "it is empty");
    }
    ColumnarFooter leading = ColumnarFooter.read(conf, listed.get(0), format);
    note(listed.get(0), leading);
    ParallelRequests.ask(
        listed.subList(1, listed.size()), f -> ColumnarFooter.read(conf, f, format), this::note);
    if (files.isEmpty()) {
      add(listed.get(0), leading);
    }
    this.first =
        files.get(0).equals(listed.get(0))
            ? leading
            : ColumnarFooter.read(conf, files.get(0), format);
    this.stored = first.schema(spark.sessionState().conf());
    partitioned =
        files.stream().anyMatch(file -> new Path(file.path()).getParent().getName().contains("="));
    frame = partitioned ? load(Map.of()) : null;
  }

  // Made only when needed, since Spark's first analysis of a query takes seconds.
  private FrameSource frame() {
    frame = frame == null ? load(Map.of()) : frame;
    return frame;
  }

  private StructType schema() {
    return partitioned ? frame().frame().schema() : stored;
  }

  // A file with no rows says nothing about types, and pandas gives its columns none.
  private void note(InputFiles.File file, ColumnarFooter footer) {
    if (footer.hasRows()) {
      add(file, footer);
    }
  }

  private void add(InputFiles.File file, ColumnarFooter footer) {
    files.add(file);
    schemas.putIfAbsent(footer.types(), file);
    footer.sizes().forEach((column, size) -> sizes.merge(column, size, ColumnarFooter.Size::max));
    sparkCanOpen &= footer.sparkCanOpen();
    encrypted |= footer.encrypted();
  }

  private FrameSource load(Map<String, String> settings) {
    Dataset<Row> loaded;
    try {
      loaded = read(new HashMap<>(settings));
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      throw InputFiles.unreadable(location, e);
    }
    int found = loaded.inputFiles().length;
    if (found < files.size()) {
      throw new BadInputException(
          location, "it mixes partition folders with other files or folders");
    }
    // Spark lists the folder itself, and may find files that came later or are not wanted.
    if (found > files.size()
        && loaded.queryExecution().analyzed() instanceof LogicalRelation use
        && use.relation() instanceof HadoopFsRelation all) {
      loaded = loaded.sparkSession().baseRelationToDataFrame(FileRelations.only(all, files));
    }
    return new FrameSource(loaded, location);
  }

  private Dataset<Row> read(Map<String, String> settings) throws IOException {
    // The folder, not its files, so that Spark finds partition columns. But then it passes over
    // subfolders that are not partitions.

    if (partitioned) {
      // Spark's guess would take the folder 007 for 7, and read a time in the session's zone.
      settings.put("spark.sql.sources.partitionColumnTypeInference.enabled", "false");
    }
    if (files.size() > spark.sessionState().conf().parallelPartitionDiscoveryThreshold()) {
      // Spark would list each folder, and each match of a glob, in a task of its own.
      settings.put(
          "spark.sql.sources.parallelPartitionDiscovery.parallelism",
          Integer.toString(4 * spark.sparkContext().defaultParallelism()));
    }
    if (Arrays.stream(stored.names()).map(name -> name.toLowerCase(Locale.ROOT)).distinct().count()
        < stored.size()) {
      settings.put("spark.sql.caseSensitive", "true");
    }
    Path path = InputFiles.pathOf(location);
    return StrictSparkReader.with(spark, settings)
        .format(format.name().toLowerCase(Locale.ROOT))
        .option("recursiveFileLookup", !partitioned)
        .schema(stored)
        .load(
            path.getFileSystem(conf).exists(path)
                ? InputFiles.escapeGlob(path.toString())
                : path.toString());
  }

  @Override
  public String name() {
    return location;
  }

  @Override
  public Optional<Dataset<Row>> asFrame() {
    return sparkCanOpen ? frame().asFrame() : Optional.empty();
  }

  @Override
  public String describe(List<Field> fields) {
    return new ColumnResolver(location, List.of(schema().names())).describe(fields);
  }

  // A partition folder's name has no type, although it is read as text.
  @Override
  public boolean isStringColumn(Field field) {
    StructField column = FrameSource.columnOf(location, schema(), field);
    return column.dataType() instanceof StringType
        && List.of(stored.names()).contains(column.name());
  }

  @Override
  public List<SourceColumn> columns(List<Field> known) {
    return FrameSchema.of(schema());
  }

  @Override
  public Selected select(List<Field> fields) {
    List<String> header = List.of(schema().names());
    fields.forEach(field -> field.names().forEach(this::requireEverywhere));
    int[][] columns = new ColumnResolver(name(), header).of(fields);
    if (fields.get(0).columns().contains(Field.NODE)) {
      requireIndexAsIds(header.get(columns[0][0]));
    }
    for (int[] positions : columns) {
      for (int position : positions) {
        requireEverywhere(header.get(position));
      }
    }
    FrameSource.Choice choice = FrameSource.choose(location, schema(), fields);
    FrameColumn[][] read = choice.columns();
    List<StructField> chosen = choice.used().stream().map(at -> schema().fields()[at]).toList();
    Map<String, String> types = first.types();
    if (format == FileFormat.PARQUET
        && !encrypted
        && chosen.stream()
            .allMatch(one -> ParquetRows.reads(one, types.getOrDefault(one.name(), "")))) {
      List<String> names = chosen.stream().map(StructField::name).toList();
      return bySplit(
          conf,
          (shared, split) -> opening(split, () -> new ParquetRows(shared, split, names, read)));
    }
    ColumnarFooter.Size size =
        chosen.stream()
            .map(column -> sizes.getOrDefault(column.name(), ColumnarFooter.Size.NONE))
            .reduce(ColumnarFooter.Size.NONE, ColumnarFooter.Size::plus);
    if (!sparkCanOpen
        || !chosen.stream().allMatch(FrameSource::sparkKnows)
        || size.groupBytes() > GROUP_BYTES) {
      return pageByPage(read, chosen);
    }
    String batchSize =
        "spark.sql.%s.columnarReaderBatchSize".formatted(format.name().toLowerCase(Locale.ROOT));
    long rows = Math.max(1, BATCH_BYTES / Math.max(1, size.rowBytes()));
    return rows >= Long.parseLong(spark.conf().get(batchSize))
        ? frame().select(fields, format)
        : load(Map.of(batchSize, Long.toString(rows))).select(fields, format);
  }

  // pandas stores its index last, so the first column is not the one that its user sees first.
  private void requireIndexAsIds(String taken) {
    List<String> index = first.pandasIndex();
    if (!index.isEmpty() && !index.contains(taken) && !ColumnNameHint.PERHAPS_NODE.matches(taken)) {
      throw new BadInputException(
          name(),
          "the ids could be column '%s' or pandas' index %s; choose with --id"
              .formatted(taken, index));
    }
  }

  private Selected pageByPage(FrameColumn[][] columns, List<StructField> chosen) {
    Set<String> inFiles = Set.copyOf(Arrays.asList(stored.names()));
    StructField[] own =
        chosen.stream().filter(c -> inFiles.contains(c.name())).toArray(StructField[]::new);
    List<String> partitions =
        chosen.stream().map(StructField::name).filter(name -> !inFiles.contains(name)).toList();
    Configuration settings =
        ParquetRowIterator.configure(conf, spark.sessionState().conf(), new StructType(own));
    String table = location;
    return bySplit(
        settings,
        (shared, split) ->
            new FrameRows(
                opening(split, () -> new ParquetRowIterator(shared, split, partitions)),
                table,
                columns,
                FileFormat.PARQUET));
  }

  private Selected bySplit(Configuration settings, TableScan.PartOpener<FileSplit> opener) {
    return new Selected() {
      @Override
      public <R> List<R> scan(JobContext run, Scanner<R> scanner) {
        List<FileSplit> splits = FileSplit.of(files, run.workspace().taskBytes(), file -> true);
        return TableScan.ofSplits(run, settings, splits, opener, scanner).results();
      }
    };
  }

  private interface Opening<T> {
    T open() throws IOException;
  }

  private static <T> T opening(FileSplit split, Opening<T> reader) {
    try {
      return reader.open();
    } catch (IOException | RuntimeException e) {
      throw ReadFailures.of(split.file().name(), FileFormat.PARQUET, e);
    }
  }

  // Spark takes one file's schema, and reads a column that another file lacks as null.
  private void requireEverywhere(String column) {
    Map<String, String> fileOfType = new LinkedHashMap<>();
    schemas.forEach(
        (types, file) -> fileOfType.putIfAbsent(types.getOrDefault(column, "absent"), file.name()));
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
