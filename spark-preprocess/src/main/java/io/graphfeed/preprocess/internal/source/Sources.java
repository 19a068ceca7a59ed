package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.internal.json.JsonSource;
import io.graphfeed.preprocess.internal.matrix.MatrixSource;
import io.graphfeed.preprocess.internal.npy.NpySource;
import io.graphfeed.preprocess.internal.text.TextOptions;
import io.graphfeed.preprocess.internal.text.TextSource;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Chooses the reader for a path. */
public final class Sources {
  private Sources() {}

  /** One column of consecutive integer ids. */
  public static Source range(String name, long firstId, long count) {
    return new RangeSource(name, firstId, count);
  }

  /** Without a format, the first file that is not empty decides. */
  public static Source at(
      SparkSession spark, String location, @Nullable Format format, TextOptions options) {
    Configuration conf = spark.sessionState().newHadoopConf();
    List<InputFiles.File> files = InputFiles.list(conf, location);
    InputFiles.File first =
        files.stream().filter(file -> file.bytes() > 0).findFirst().orElse(files.get(0));
    Format chosen = format == null ? Format.of(conf, first, options) : format;
    ManagedTables.refuse(conf, location, files, chosen);
    return switch (chosen) {
      case TEXT -> new TextSource(conf, location, files, options);
      case JSONL -> new JsonSource(conf, location, files, options);
      case MTX -> new MatrixSource(conf, location, files, options);
      case NPY -> new NpySource(conf, location, files);
      case PARQUET, ORC -> new ColumnarSource(spark, location, files, chosen);
    };
  }
}
