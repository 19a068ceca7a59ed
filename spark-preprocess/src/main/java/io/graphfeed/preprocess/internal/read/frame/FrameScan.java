package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.TableScan;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.DataSourceScanExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Scans the chosen columns of a DataFrame.
 *
 * @param files the format of the files that it reads, if it does nothing else
 */
public record FrameScan(
    Dataset<Row> frame, String name, FrameColumn[][] columns, @Nullable FileFormat files)
    implements TableSource.Selected {

  @Override
  public <R> List<R> scan(JobContext run, TableSource.Scanner<R> scanner) {
    return scanRows(run, partitions(), name, columns, files, scanner);
  }

  static <R> List<R> scanRows(
      JobContext run,
      JavaRDD<InternalRow> all,
      String table,
      FrameColumn[][] columns,
      @Nullable FileFormat files,
      TableSource.Scanner<R> scanner) {
    JavaRDD<List<Iterator<InternalRow>>> tasks =
        all.mapPartitions(rows -> List.of(List.of(rows)).iterator());
    return TableScan.of(run, tasks, rows -> new FrameRows(rows, table, columns, files), scanner)
        .results();
  }

  private JavaRDD<InternalRow> partitions() {
    SparkPlan scan = columnarScan(frame);
    // A batch's rows are views of its columns, where Spark would copy each into a row of its own.
    return scan == null
        ? frame.queryExecution().toRdd().toJavaRDD()
        : scan.executeColumnar().toJavaRDD().flatMap(ColumnarBatch::rowIterator);
  }

  /** The scan, if the plan only turns its batches into rows, and they are not on a GPU. */
  static @Nullable SparkPlan columnarScan(Dataset<Row> frame) {
    for (String key : List.of("spark.plugins", "spark.sql.extensions")) {
      if (frame.sparkSession().sparkContext().getConf().get(key, "").contains("com.nvidia")) {
        return null;
      }
    }
    SparkPlan plan = frame.queryExecution().executedPlan();
    plan = plan instanceof WholeStageCodegenExec stage ? stage.child() : plan;
    if (!(plan instanceof ColumnarToRowExec rows)) {
      return null;
    }
    SparkPlan scan = rows.child() instanceof InputAdapter input ? input.child() : rows.child();
    return scan instanceof DataSourceScanExec || scan instanceof BatchScanExec ? scan : null;
  }
}
