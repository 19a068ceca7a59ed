package io.graphfeed.loader.internal.ids;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;

/**
 * Reads one file of an id map with Parquet's own library. Formats 1 and 2 took the codec and the
 * encodings of the user's Spark session, so such a file may use any.
 */
final class LibraryParquetIds {
  private LibraryParquetIds() {}

  static void read(Path file, IdMap.Sink sink) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(new LocalFile(file), ParquetReadOptions.builder().build())) {
      MessageType schema = reader.getFileMetaData().getSchema();
      for (PageReadStore group; (group = reader.readNextRowGroup()) != null; ) {
        ColumnReadStore columns =
            new ColumnReadStoreImpl(
                group,
                new GroupRecordConverter(schema).getRootConverter(),
                schema,
                reader.getFileMetaData().getCreatedBy());
        ColumnReader ids = column(columns, schema, "id");
        ColumnReader rows = column(columns, schema, "row");
        for (long left = group.getRowCount(); left > 0; left--) {
          sink.accept(ids.getBinary().toByteBuffer(), rows.getLong());
          ids.consume();
          rows.consume();
        }
      }
    }
  }

  private static ColumnReader column(ColumnReadStore columns, MessageType schema, String name) {
    return columns.getColumnReader(schema.getColumnDescription(new String[] {name}));
  }

  // Spark 3.5's Parquet opens files only through Hadoop, which logs in and refuses some names.
  private record LocalFile(Path path) implements InputFile {
    @Override
    public long getLength() throws IOException {
      return Files.size(path);
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      FileChannel channel = FileChannel.open(path);
      return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
        @Override
        public long getPos() throws IOException {
          return channel.position();
        }

        @Override
        public void seek(long position) throws IOException {
          channel.position(position);
        }
      };
    }
  }
}
