package io.graphfeed.preprocess.internal.read.columnar;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.read.file.FileSplit;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.util.HadoopCodecs;

/**
 * The row groups that start in a split of a Parquet file, whose columns are read a page at a time.
 */
final class ParquetRowGroups implements Iterator<PageReadStore>, Closeable {
  private static final int BUFFER_BYTES = 16 << 20;

  private final CompressionCodecFactory codecs;
  private final Iterator<BlockMetaData> groups;
  private final FSDataInputStream in;
  private final int bufferBytes;

  ParquetRowGroups(Configuration conf, FileSplit split, ParquetFooter footer, int columns)
      throws IOException {
    groups =
        footer.metadata().getBlocks().stream()
            .filter(group -> group.getRowCount() > 0)
            .filter(group -> group.getStartingPos() >= split.start())
            .filter(group -> group.getStartingPos() < split.end())
            .iterator();
    bufferBytes = BUFFER_BYTES / Math.max(4, columns);
    codecs = HadoopCodecs.newFactory(conf, 0);
    in = split.file().open(conf);
  }

  @Override
  public boolean hasNext() {
    return groups.hasNext();
  }

  @Override
  public PageReadStore next() {
    BlockMetaData group = groups.next();
    Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
    group.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
    return new PageReadStore() {
      @Override
      public PageReader getPageReader(ColumnDescriptor column) {
        ColumnChunkMetaData chunk = chunks.get(ColumnPath.get(column.getPath()));
        return new ParquetPageReader(in, requireNonNull(chunk), codecs, bufferBytes);
      }

      @Override
      public long getRowCount() {
        return group.getRowCount();
      }
    };
  }

  @Override
  public void close() throws IOException {
    codecs.release();
    in.close();
  }
}
