package io.graphfeed.preprocess.internal.read.open;

import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.columnar.ColumnarSource;
import io.graphfeed.preprocess.internal.read.csv.CsvSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.json.JsonSource;
import io.graphfeed.preprocess.internal.read.lakehouse.ManagedTables;
import io.graphfeed.preprocess.internal.read.matrix.MatrixSource;
import io.graphfeed.preprocess.internal.read.npy.NpySource;
import io.graphfeed.preprocess.internal.read.text.FormatDetector;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Chooses the reader for a path. */
public final class TableSources {
  private TableSources() {}

  /** Without a format, the first file that is not empty decides. */
  public static TableSource at(
      SparkSession spark, String location, @Nullable FileFormat format, TextOptions options) {
    Configuration conf = spark.sessionState().newHadoopConf();
    List<InputFiles.File> files = InputFiles.list(conf, location);
    InputFiles.File first =
        files.stream().filter(file -> file.bytes() > 0).findFirst().orElse(files.get(0));
    FileFormat chosen = format == null ? FormatDetector.detect(conf, first, options) : format;
    ManagedTables.refuse(conf, location, files, chosen);
    return switch (chosen) {
      case TEXT -> new CsvSource(conf, location, files, options);
      case JSONL -> new JsonSource(conf, location, files, options);
      case MTX -> new MatrixSource(conf, location, files, options);
      case NPY -> new NpySource(conf, location, files);
      case PARQUET, ORC -> new ColumnarSource(spark, location, files, chosen);
    };
  }
}
