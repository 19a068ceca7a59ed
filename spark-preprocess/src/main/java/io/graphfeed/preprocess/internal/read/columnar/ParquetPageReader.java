package io.graphfeed.preprocess.internal.read.columnar;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a Parquet row group a page at a time. Parquet's own reader holds the whole
 * group, and pandas puts a million rows in one, however wide they are.
 */
final class ParquetPageReader implements PageReader {
  private static final ParquetMetadataConverter FORMAT = new ParquetMetadataConverter();

  private record Page(PageHeader header, byte[] bytes) {}

  private final ColumnChunkMetaData chunk;
  private final CompressionCodecFactory codecs;
  private final InputStream in;
  private @Nullable Page ahead;
  private long values;

  ParquetPageReader(
      FSDataInputStream file,
      ColumnChunkMetaData chunk,
      CompressionCodecFactory codecs,
      int bufferBytes) {
    this.chunk = chunk;
    this.codecs = codecs;
    this.in =
        new BufferedInputStream(
            new ColumnStream(file, chunk.getStartingPos()),
            (int) Math.max(1, Math.min(bufferBytes, chunk.getTotalSize())));
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      Page page = nextPage();
      if (!page.header.isSetDictionary_page_header()) {
        ahead = page;
        return null;
      }
      return new DictionaryPage(
          decompress(page, 0),
          page.header.dictionary_page_header.num_values,
          FORMAT.getEncoding(page.header.dictionary_page_header.encoding));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable DataPage readPage() {
    try {
      while (values < chunk.getValueCount()) {
        Page page = nextPage();
        DataPage data =
            switch (page.header.type) {
              case DATA_PAGE -> firstVersion(page);
              case DATA_PAGE_V2 -> secondVersion(page);
              default -> null;
            };
        if (data != null && data.getValueCount() > 0) {
          values += data.getValueCount();
          return data;
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage firstVersion(Page page) throws IOException {
    DataPageHeader header = page.header.data_page_header;
    return new DataPageV1(
        decompress(page, 0),
        header.num_values,
        page.header.uncompressed_page_size,
        null,
        FORMAT.getEncoding(header.repetition_level_encoding),
        FORMAT.getEncoding(header.definition_level_encoding),
        FORMAT.getEncoding(header.encoding));
  }

  private DataPage secondVersion(Page page) throws IOException {
    DataPageHeaderV2 header = page.header.data_page_header_v2;
    int repetitions = header.repetition_levels_byte_length;
    int levels = repetitions + header.definition_levels_byte_length;
    return DataPageV2.uncompressed(
        header.num_rows,
        header.num_nulls,
        header.num_values,
        BytesInput.from(page.bytes, 0, repetitions),
        BytesInput.from(page.bytes, repetitions, levels - repetitions),
        FORMAT.getEncoding(header.encoding),
        header.is_compressed && levels < page.bytes.length
            ? decompress(page, levels)
            : BytesInput.from(page.bytes, levels, page.bytes.length - levels),
        null);
  }

  // Copied at once, since the columns share a decompressor.
  private BytesInput decompress(Page page, int from) throws IOException {
    byte[] packed =
        from == 0 ? page.bytes : Arrays.copyOfRange(page.bytes, from, page.bytes.length);
    return BytesInput.from(
        codecs
            .getDecompressor(chunk.getCodec())
            .decompress(BytesInput.from(packed), page.header.uncompressed_page_size - from)
            .toByteArray());
  }

  private Page nextPage() throws IOException {
    Page page = ahead;
    ahead = null;
    if (page != null) {
      return page;
    }
    PageHeader header = Util.readPageHeader(in);
    if (header.compressed_page_size > chunk.getTotalSize()
        || header.uncompressed_page_size > chunk.getTotalUncompressedSize()) {
      throw new IOException("a page of " + chunk.getPath() + " is larger than the column");
    }
    byte[] bytes = new byte[header.compressed_page_size];
    if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw new EOFException("a page of " + chunk.getPath() + " ends early");
    }
    if (header.isSetCrc()) {
      CRC32 sum = new CRC32();
      sum.update(bytes);
      if ((int) sum.getValue() != header.crc) {
        throw new IOException("a page of " + chunk.getPath() + " fails its checksum");
      }
    }
    return new Page(header, bytes);
  }

  /** Reads a file that all columns share, from a position of its own. */
  private static final class ColumnStream extends InputStream {
    private final FSDataInputStream file;
    private long position;

    ColumnStream(FSDataInputStream file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 1 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      file.seek(position);
      int count = file.readNBytes(bytes, offset, length);
      position += count;
      return count == 0 && length > 0 ? -1 : count;
    }
  }
}
