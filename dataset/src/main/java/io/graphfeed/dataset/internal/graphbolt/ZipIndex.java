package io.graphfeed.dataset.internal.graphbolt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.Manifest;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds the entries of an uncompressed zip or zip64 file. Zip libraries hide their offsets. */
final class ZipIndex {
  private static final int MAX_DIRECTORY_BYTES = 16 << 20;
  private static final int END_BYTES = 22;
  private static final int MAX_COMMENT_BYTES = 65_535;
  private static final int LOCATOR_BYTES = 20;
  private static final int END64_BYTES = 56;
  private static final int LOCAL_HEADER_BYTES = 30;
  private static final int CENTRAL_HEADER_BYTES = 46;
  private static final int ZIP64_FIELD = 1;
  private static final int ENCRYPTED = 1;
  private static final long IN_ZIP64_FIELD = 0xffff_ffffL;

  private final Path path;
  private final FileChannel channel;
  private final long size;

  private ZipIndex(Path path, FileChannel channel) throws IOException {
    this.path = path;
    this.channel = channel;
    this.size = channel.size();
  }

  /** Each entry's bytes and CRC-32, by name. */
  static Map<String, CheckedFile> read(Path path) {
    try (FileChannel channel = FileChannel.open(path)) {
      return new ZipIndex(path, channel).entries();
    } catch (BufferUnderflowException e) {
      throw DatasetException.damaged(path, "its zip directory is cut short");
    } catch (IOException e) {
      throw DatasetException.ofRead(path, e);
    }
  }

  private Map<String, CheckedFile> entries() throws IOException {
    Map<String, CheckedFile> entries = new LinkedHashMap<>();
    for (ByteBuffer directory = directory(); directory.hasRemaining(); ) {
      ByteBuffer header = take(directory, CENTRAL_HEADER_BYTES);
      require(header.getInt(0) == 0x02014b50, "its zip directory is malformed");
      String name = UTF_8.decode(take(directory, header.getChar(28))).toString();
      ByteBuffer wide = zip64Field(take(directory, header.getChar(30)));
      take(directory, header.getChar(32));
      long bytes = widen(header.getInt(24), wide);
      long storedBytes = widen(header.getInt(20), wide);
      long start = dataOffset(widen(header.getInt(42), wide));
      require(
          header.getChar(10) == 0 && (header.getChar(8) & ENCRYPTED) == 0 && bytes == storedBytes,
          "it is compressed or encrypted, so it cannot be mapped; save it again with torch.save");
      require(bytes >= 0 && bytes <= size - start, "a zip entry runs past the end of the file");
      var sums = new Manifest.FileEntry(bytes, new long[] {unsigned(header.getInt(16))});
      require(
          entries.put(name, new CheckedFile(path, size, start, sums, bytes)) == null,
          "two zip entries have one name");
    }
    return entries;
  }

  private ByteBuffer directory() throws IOException {
    int tailBytes = (int) Math.min(size, LOCATOR_BYTES + END_BYTES + MAX_COMMENT_BYTES);
    ByteBuffer tail = readAt(size - tailBytes, tailBytes);
    int end = tailBytes - END_BYTES;
    while (end >= 0 && tail.getInt(end) != 0x06054b50) {
      end--;
    }
    require(end >= 0, "it is cut short, or is not the zip file that torch.save writes");
    long bytes = unsigned(tail.getInt(end + 12));
    long offset = unsigned(tail.getInt(end + 16));
    if (end >= LOCATOR_BYTES && tail.getInt(end - LOCATOR_BYTES) == 0x07064b50) {
      ByteBuffer end64 = readAt(tail.getLong(end - LOCATOR_BYTES + 8), END64_BYTES);
      require(end64.getInt(0) == 0x06064b50, "its zip64 end record is malformed");
      bytes = end64.getLong(40);
      offset = end64.getLong(48);
    }
    require(bytes >= 0 && bytes <= MAX_DIRECTORY_BYTES, "its zip directory is over 16 MiB");
    return readAt(offset, (int) bytes);
  }

  private long dataOffset(long headerOffset) throws IOException {
    ByteBuffer header = readAt(headerOffset, LOCAL_HEADER_BYTES);
    require(header.getInt(0) == 0x04034b50, "a zip entry is not where its directory says");
    return headerOffset + LOCAL_HEADER_BYTES + header.getChar(26) + header.getChar(28);
  }

  private static ByteBuffer zip64Field(ByteBuffer fields) {
    while (fields.remaining() >= 4) {
      int id = fields.getChar();
      ByteBuffer field = take(fields, fields.getChar());
      if (id == ZIP64_FIELD) {
        return field;
      }
    }
    return ByteBuffer.allocate(0);
  }

  private static long widen(int value, ByteBuffer zip64) {
    return unsigned(value) == IN_ZIP64_FIELD ? zip64.getLong() : unsigned(value);
  }

  private static long unsigned(int value) {
    return Integer.toUnsignedLong(value);
  }

  private static ByteBuffer take(ByteBuffer from, int count) {
    byte[] bytes = new byte[count];
    from.get(bytes);
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private ByteBuffer readAt(long offset, int bytes) throws IOException {
    require(offset >= 0 && offset <= size - bytes, "its zip directory points outside the file");
    ByteBuffer buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    while (buffer.hasRemaining()) {
      require(channel.read(buffer, offset + buffer.position()) >= 0, "the file is cut short");
    }
    return buffer.flip();
  }

  private void require(boolean condition, String cause) {
    if (!condition) {
      throw DatasetException.damaged(path, cause);
    }
  }
}
