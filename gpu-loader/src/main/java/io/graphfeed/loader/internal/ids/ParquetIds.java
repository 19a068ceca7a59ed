package io.graphfeed.loader.internal.ids;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/**
 * Reads one file of an id map, a page at a time. Parquet's own reader needs Hadoop, and id maps use
 * little of the format: two required columns in plain encoding.
 */
final class ParquetIds {
  // The fields of parquet.thrift that are read, each named after its struct.
  private static final int FILE_SCHEMA = 2;
  private static final int FILE_GROUPS = 4;
  private static final int ELEMENT_REPETITION = 3;
  private static final int GROUP_CHUNKS = 1;
  private static final int GROUP_ROWS = 3;
  private static final int CHUNK_COLUMN = 3;
  private static final int COLUMN_ENCODINGS = 2;
  private static final int COLUMN_CODEC = 4;
  private static final int COLUMN_FIRST_PAGE = 9;
  private static final int COLUMN_STATISTICS = 12;
  private static final int STATISTICS_MAX = 5;
  private static final int STATISTICS_MIN = 6;
  private static final int PAGE_TYPE = 1;
  private static final int PAGE_BYTES = 2;
  private static final int PAGE_STORED_BYTES = 3;
  private static final int PAGE_DATA = 5;
  private static final int DATA_ENCODING = 2;

  private static final int REQUIRED = 0;
  private static final int DATA_PAGE = 0;
  private static final int PLAIN = 0;
  // PLAIN, and the two that Parquet lists for levels even where a column has none.
  private static final List<Long> PLAIN_ENCODINGS = List.of(0L, 3L, 4L);
  private static final int SNAPPY = 1;
  private static final int GZIP = 2;
  private static final int SNAPPY_WINDOW = 1 << 16;
  private static final int TAIL_BYTES = 8;

  private final Path file;
  private final List<ThriftStruct> groups;
  private final boolean isPlain;

  ParquetIds(Path file) throws IOException {
    this.file = file;
    long tail = Files.size(file) - TAIL_BYTES;
    try (DataInputStream length = openAt(tail);
        DataInputStream in = openAt(tail - Integer.reverseBytes(length.readInt()))) {
      ThriftStruct footer = ThriftStruct.read(in);
      groups = footer.structs(FILE_GROUPS);
      isPlain =
          footer.structs(FILE_SCHEMA).stream()
                  .skip(1)
                  .allMatch(column -> column.number(ELEMENT_REPETITION) == REQUIRED)
              && groups.stream()
                  .allMatch(group -> isPlain(column(group, 0)) && isPlain(column(group, 1)));
    }
  }

  private static boolean isPlain(ThriftStruct column) {
    return column.number(COLUMN_CODEC) <= GZIP
        && PLAIN_ENCODINGS.containsAll(column.list(COLUMN_ENCODINGS));
  }

  /** Whether the footer's statistics allow a row from {@code first} to {@code last}. */
  boolean mayHold(long first, long last) {
    for (ThriftStruct group : groups) {
      ThriftStruct statistics = column(group, 1).struct(COLUMN_STATISTICS);
      byte[] min = statistics.bytes(STATISTICS_MIN);
      byte[] max = statistics.bytes(STATISTICS_MAX);
      if (min == null
          || max == null
          || (wrap(min).getLong() <= last && wrap(max).getLong() >= first)) {
        return true;
      }
    }
    return false;
  }

  void read(IdMap.Sink sink) throws IOException {
    if (!isPlain) {
      SparkJars.require("an id map with this compression or encoding");
      LibraryParquetIds.read(file, sink);
      return;
    }
    for (ThriftStruct group : groups) {
      try (Pages ids = new Pages(column(group, 0));
          Pages rows = new Pages(column(group, 1))) {
        for (long left = group.number(GROUP_ROWS); left > 0; left--) {
          ByteBuffer page = ids.withNextValue();
          int length = page.getInt();
          sink.accept(page.slice(page.position(), length), rows.withNextValue().getLong());
          page.position(page.position() + length);
        }
      }
    }
  }

  private static ThriftStruct column(ThriftStruct group, int place) {
    return group.structs(GROUP_CHUNKS).get(place).struct(CHUNK_COLUMN);
  }

  /** The pages of one column in one row group. */
  private final class Pages implements AutoCloseable {
    private final int codec;
    private final DataInputStream in;
    private ByteBuffer page = ByteBuffer.allocate(0);

    Pages(ThriftStruct column) throws IOException {
      codec = (int) column.number(COLUMN_CODEC);
      in = openAt(column.number(COLUMN_FIRST_PAGE));
    }

    ByteBuffer withNextValue() throws IOException {
      while (!page.hasRemaining()) {
        ThriftStruct header = ThriftStruct.read(in);
        if (header.number(PAGE_TYPE) != DATA_PAGE
            || header.struct(PAGE_DATA).number(DATA_ENCODING) != PLAIN) {
          throw new IOException("a page is not plain, though its footer says so");
        }
        byte[] stored = in.readNBytes((int) header.number(PAGE_STORED_BYTES));
        try (InputStream values = decompressed(new ByteArrayInputStream(stored))) {
          page = wrap(values.readNBytes((int) header.number(PAGE_BYTES)));
        }
      }
      return page;
    }

    private InputStream decompressed(InputStream stored) throws IOException {
      return switch (codec) {
        case SNAPPY -> new SnappyCompressorInputStream(stored, SNAPPY_WINDOW);
        case GZIP -> new GZIPInputStream(stored);
        default -> stored;
      };
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private DataInputStream openAt(long position) throws IOException {
    if (position < 0) {
      throw new IOException("it is no Parquet file");
    }
    InputStream in = Channels.newInputStream(Files.newByteChannel(file).position(position));
    return new DataInputStream(new BufferedInputStream(in));
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
