package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.memory.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.function.ObjLongConsumer;

/**
 * A file of a dataset, with its expected size and the checksums, if any, of one region: {@code
 * entry.bytes()} from {@code start}. That is all of a file that graphfeed wrote.
 */
public record CheckedFile(
    Path path,
    long bytes,
    long start,
    Manifest.FileEntry entry,
    long blockBytes,
    FileOrigin origin) {
  private static final int CHUNK_BYTES = 1 << 20;

  public CheckedFile(Path path, long bytes, long start, Manifest.FileEntry entry, long blockBytes) {
    this(path, bytes, start, entry, blockBytes, FileOrigin.NONE);
  }

  public CheckedFile(Path path, Manifest.FileEntry entry, long blockBytes) {
    this(path, entry.bytes(), 0, entry, blockBytes);
  }

  public static CheckedFile of(Path directory, Manifest manifest, String path) {
    Manifest.FileEntry entry = manifest.files().get(path);
    if (entry == null) {
      throw DatasetException.damaged(
          directory.resolve(ManifestFile.NAME), "it has no checksums for " + path);
    }
    return new CheckedFile(directory.resolve(path), entry, manifest.checksumBlockBytes());
  }

  /** A file with no checksums, whose data runs from {@code start} to its end. */
  public static CheckedFile unchecked(Path path, long bytes, long start) {
    return new CheckedFile(
        path, bytes, start, new Manifest.FileEntry(bytes - start, new long[0]), 0);
  }

  /** The same file as a copy, which each use of its bytes first fetches. */
  public CheckedFile from(FileOrigin source) {
    return new CheckedFile(path, bytes, start, entry, blockBytes, source);
  }

  /** The path, for a caller that will read the file itself. */
  public Path fetched() {
    origin.fetch();
    return path;
  }

  public void checkSize() {
    try {
      checkSize(Files.size(fetched()));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void checkSize(long found) {
    if (found != bytes()) {
      throw DatasetException.damaged(
          path, "the file has %d bytes, but was written with %d".formatted(found, bytes()));
    }
  }

  /** Opens the file and checks its size. The caller closes it. */
  public OpenFile open() {
    OpenFile file = new OpenFile(fetched());
    try {
      checkSize(file.bytes());
    } catch (DatasetException e) {
      file.close();
      throw e;
    }
    return file;
  }

  /** Its device, inode and time of change. */
  public String version() {
    checkSize();
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return file.fileKey() + " " + file.lastModifiedTime();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  NpyHeader npyHeader() {
    try (InputStream in = Files.newInputStream(fetched())) {
      return NpyHeader.read(in);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Whether there are checksums, and they cover the file from its first byte to its last. */
  public boolean isWhollyChecked() {
    return entry.bytes() == bytes && entry.crc32().length > 0;
  }

  public void verify() {
    if (entry.crc32().length == 0) {
      checkSize();
    } else {
      read(0, 0, (chunk, offset) -> {});
    }
  }

  /**
   * Checks the whole region and passes on {@code length} bytes of it from the file's offset {@code
   * from}, with offsets from there. It reads rather than maps, because a file truncated under
   * native code would crash the JVM.
   */
  public void read(long from, long length, ObjLongConsumer<ByteBuffer> sink) {
    checkSize();
    // The collector frees it, so that a caller who keeps a chunk cannot crash the JVM.
    ByteBuffer chunk = ByteBuffer.allocateDirect((int) Math.min(CHUNK_BYTES, entry.bytes()));
    chunk.order(ByteOrder.LITTLE_ENDIAN);
    long end = start + entry.bytes();
    try (FileChannel channel = FileChannel.open(path)) {
      BlockChecksums checksums = new BlockChecksums(this);
      for (long at = start; at < end; at += CHUNK_BYTES) {
        int size = (int) Math.min(CHUNK_BYTES, end - at);
        // Only full chunks never split an element.
        for (chunk.clear().limit(size); chunk.hasRemaining(); ) {
          if (channel.read(chunk, at + chunk.position()) < 0) {
            throw DatasetException.damaged(path, "the file was cut short while it was read");
          }
        }
        if (entry.crc32().length > 0) {
          checksums.check(chunk.flip());
        }
        long first = Math.max(at, from);
        long last = Math.min(at + size, from + length);
        if (first < last) {
          sink.accept(chunk.limit((int) (last - at)).position((int) (first - at)), first - from);
        }
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private DatasetException unreadable(IOException e) {
    return e instanceof NpyHeader.Invalid
        ? DatasetException.damaged(path, "cannot read the file: " + e.getMessage())
        : DatasetException.ofRead(path, e);
  }
}
