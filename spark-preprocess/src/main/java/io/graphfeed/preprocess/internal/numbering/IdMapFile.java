package io.graphfeed.preprocess.internal.numbering;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one Parquet file of an id map. Spark SQL would take a job of its own for each
 * node type's.
 */
final class IdMapFile {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message id_map { required binary id (STRING); required int64 row; }");

  private IdMapFile() {}

  /** Closes {@code out}. */
  static void write(IdList ids, LongList rows, OutputStream out) throws IOException {
    try (ParquetWriter<Integer> writer =
        new Builder(out, new Entries(ids, rows))
            .withConf(new Configuration(false))
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withDictionaryEncoding(false)
            .build()) {
      for (int i = 0; i < ids.size(); i++) {
        writer.write(i);
      }
    }
  }

  /** Passes on each id, which is valid during the call only, with its row. */
  static void read(String uri, Configuration settings, ObjLongConsumer<Id> sink)
      throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromPath(new Path(uri), settings))) {
      MessageType schema = reader.getFileMetaData().getSchema();
      Id id = new Id();
      for (PageReadStore group; (group = reader.readNextRowGroup()) != null; ) {
        ColumnReadStore columns =
            new ColumnReadStoreImpl(
                group,
                new GroupRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        ColumnReader ids =
            columns.getColumnReader(schema.getColumnDescription(new String[] {"id"}));
        ColumnReader rows =
            columns.getColumnReader(schema.getColumnDescription(new String[] {"row"}));
        for (long left = group.getRowCount(); left > 0; left--) {
          byte[] text = ids.getBinary().getBytes();
          id.setSpelling(text, 0, text.length);
          sink.accept(id, rows.getLong());
          ids.consume();
          rows.consume();
        }
      }
    }
  }

  /** Writes the entry at an index. */
  private static final class Entries extends WriteSupport<Integer> {
    private final IdList ids;
    private final LongList rows;
    private final Id view = new Id();
    private @Nullable RecordConsumer records;

    Entries(IdList ids, LongList rows) {
      this.ids = ids;
      this.rows = rows;
    }

    @Override
    public WriteContext init(Configuration unused) {
      return new WriteContext(SCHEMA, Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
      records = consumer;
    }

    @Override
    public void write(Integer index) {
      RecordConsumer out = requireNonNull(records);
      ByteBuffer id = ids.get(index, view).toUtf8();
      out.startMessage();
      out.startField("id", 0);
      out.addBinary(Binary.fromReusedByteArray(id.array(), id.position(), id.remaining()));
      out.endField("id", 0);
      out.startField("row", 1);
      out.addLong(rows.get(index));
      out.endField("row", 1);
      out.endMessage();
    }
  }

  private static final class Builder extends ParquetWriter.Builder<Integer, Builder> {
    private final Entries entries;

    Builder(OutputStream out, Entries entries) {
      super(new Target(out));
      this.entries = entries;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<Integer> getWriteSupport(Configuration unused) {
      return entries;
    }
  }

  private record Target(OutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return HadoopStreams.wrap(new FSDataOutputStream(new BufferedOutputStream(out), null));
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
