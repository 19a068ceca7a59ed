package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.StrictSparkReader;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** Stores, sorts, groups and reads DataFrames for the {@link SqlEngine} and for tasks. */
public record DataFrames(JobContext run) {

  /** Stores the rows, so that neither a retry nor a second use computes them again. */
  Dataset<Row> freeze(Dataset<Row> rows) {
    Workspace workspace = run.workspace();
    String uri = workspace.storage().uriOf(workspace.scratch() + "/" + UUID.randomUUID());
    rows.write().options(UmaskFileSystem.WRITE_OPTIONS).parquet(uri);
    return StrictSparkReader.load(
        run.spark(), reader -> reader.schema(rows.schema()).parquet(InputFiles.escapeGlob(uri)));
  }

  Dataset<Row> table(String schema, List<Row> rows) {
    return freeze(run.spark().createDataFrame(rows, StructType.fromDDL(schema)).coalesce(1));
  }

  Dataset<Row> table(String schema, JavaRDD<Row> rows) {
    return freeze(run.spark().createDataFrame(rows, StructType.fromDDL(schema)));
  }

  /** In ascending order, with rows that tie in one partition. */
  static Dataset<Row> sorted(Dataset<Row> rows, long partitions, String... keys) {
    Column[] columns = columns(keys);
    return rows.repartitionByRange(Math.toIntExact(Math.max(1, partitions)), columns)
        .sortWithinPartitions(columns);
  }

  public static Column[] columns(String... expressions) {
    return Arrays.stream(expressions).map(functions::expr).toArray(Column[]::new);
  }

  static Dataset<Row> grouped(Dataset<Row> rows, List<String> keys, String... aggregates) {
    Column[] columns = columns(aggregates);
    return rows.groupBy(columns(keys.toArray(String[]::new)))
        .agg(columns[0], Arrays.copyOfRange(columns, 1, columns.length));
  }

  /** Each partition's result, in order. A row is valid until the next is taken. */
  public static <R> List<R> read(
      Dataset<Row> rows, Function2<Integer, Iterator<InternalRow>, R> reader) {
    return JavaSerialized.collect(
        rows.queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitionsWithIndex(
                (part, own) -> List.of(reader.call(part, own)).iterator(), false));
  }
}
