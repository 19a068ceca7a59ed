package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.ReadFailures;
import io.graphfeed.preprocess.internal.read.frame.NonSparkType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;

/** What a Parquet or ORC file says about its columns. */
interface ColumnarFooter {
  /**
   * What a column takes in memory.
   *
   * @param rowBytes a row of one of Spark's batches, on average
   * @param groupBytes the largest row group as it is stored, if Spark holds that whole
   */
  record Size(long rowBytes, long groupBytes) {
    /** With its null flag and its levels of nesting. */
    static final int VALUE_BYTES = 16;

    static final Size NONE = new Size(0, 0);

    Size plus(Size other) {
      return new Size(rowBytes + other.rowBytes, groupBytes + other.groupBytes);
    }

    Size max(Size other) {
      return new Size(Math.max(rowBytes, other.rowBytes), Math.max(groupBytes, other.groupBytes));
    }
  }

  static ColumnarFooter read(Configuration conf, InputFiles.File file, FileFormat format) {
    try {
      return format == FileFormat.ORC ? OrcFooter.read(conf, file) : ParquetFooter.read(conf, file);
    } catch (IOException | RuntimeException e) {
      throw ReadFailures.of(file.name(), format, e);
    }
  }

  /** Each column's type, less details that do not change its values. */
  Map<String, String> types();

  Map<String, Size> sizes();

  /** Every column in order, also those of a {@link NonSparkType}. */
  StructType schema(SQLConf settings);

  /** The columns that were a pandas DataFrame's named index. */
  default List<String> pandasIndex() {
    return List.of();
  }

  default boolean hasRows() {
    return true;
  }

  default boolean encrypted() {
    return false;
  }

  /** False if Spark fails on the footer, whichever columns it is asked for. */
  default boolean sparkCanOpen() {
    return true;
  }
}
