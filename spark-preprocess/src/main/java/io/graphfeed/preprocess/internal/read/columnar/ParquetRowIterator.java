package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.preprocess.internal.read.file.FileSplit;
import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.api.InitContext;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Reads the row groups that start in a split of a Parquet file, where Spark's scan cannot. Spark's
 * converters still make the rows: first the stored columns, then those of partition folders.
 */
final class ParquetRowIterator implements Iterator<InternalRow>, Closeable {
  private static final String DATE_REBASE = "spark.sql.parquet.datetimeRebaseModeInRead";
  private static final String INT96_REBASE = "spark.sql.parquet.int96RebaseModeInRead";
  private static final List<String> SETTINGS =
      List.of(
          DATE_REBASE,
          INT96_REBASE,
          "spark.sql.parquet.binaryAsString",
          "spark.sql.parquet.int96AsTimestamp",
          "spark.sql.parquet.inferTimestampNTZ.enabled",
          "spark.sql.legacy.parquet.nanosAsLong");
  private final ParquetRowGroups groups;
  private final MessageColumnIO columns;
  private final RecordMaterializer<InternalRow> materializer;
  private final JoinedRow joined = new JoinedRow();

  private @Nullable RecordReader<InternalRow> records;
  private long left;

  /** Adds what tasks need to know to a copy of the configuration. */
  static Configuration configure(Configuration given, SQLConf settings, StructType stored) {
    Configuration conf = new Configuration(given);
    SETTINGS.forEach(key -> conf.set(key, settings.getConfString(key)));
    conf.setBoolean("spark.sql.caseSensitive", true);
    conf.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), stored.json());
    return conf;
  }

  ParquetRowIterator(Configuration conf, FileSplit split, List<String> partitions)
      throws IOException {
    ParquetFooter footer = ParquetFooter.read(conf, split.file());
    Map<String, String> notes = footer.metadata().getFileMetaData().getKeyValueMetaData();
    ParquetReadSupport support =
        new ParquetReadSupport(
            Option.empty(),
            false,
            DataSourceUtils.datetimeRebaseSpec(notes::get, conf.get(DATE_REBASE)),
            DataSourceUtils.int96RebaseSpec(notes::get, conf.get(INT96_REBASE)));
    ReadSupport.ReadContext context =
        support.init(new InitContext(conf, Map.of(), footer.fileSchema()));
    materializer = support.prepareForRead(conf, notes, footer.fileSchema(), context);
    columns =
        new ColumnIOFactory(footer.metadata().getFileMetaData().getCreatedBy())
            .getColumnIO(context.getRequestedSchema(), footer.fileSchema());

    Path path = new Path(split.file().path());
    joined.withRight(
        new GenericInternalRow(partitions.stream().map(name -> valueOf(name, path)).toArray()));
    InputFileBlockHolder.set(path.toUri().toString(), 0, split.file().bytes());
    groups = new ParquetRowGroups(conf, split, footer, columns.getLeaves().size());
  }

  private static @Nullable UTF8String valueOf(String partition, Path file) {
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      String[] pair = folder.getName().split("=", 2);
      if (pair.length == 2 && ExternalCatalogUtils.unescapePathName(pair[0]).equals(partition)) {
        return pair[1].equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
            ? null
            : UTF8String.fromString(ExternalCatalogUtils.unescapePathName(pair[1]));
      }
    }
    return null;
  }

  @Override
  public boolean hasNext() {
    return left > 0 || groups.hasNext();
  }

  @Override
  public InternalRow next() {
    if (left == 0) {
      PageReadStore group = groups.next();
      left = group.getRowCount();
      records = columns.getRecordReader(group, materializer);
    }
    left--;
    return joined.withLeft(Objects.requireNonNull(records).read());
  }

  @Override
  public void close() throws IOException {
    InputFileBlockHolder.unset();
    groups.close();
  }
}
