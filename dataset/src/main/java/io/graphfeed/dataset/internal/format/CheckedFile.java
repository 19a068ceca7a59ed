package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.internal.memory.OpenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.ObjLongConsumer;

/** A file of a dataset, with the size and checksums that the manifest gives it. */
public record CheckedFile(Path path, Manifest.FileEntry entry, int blockBytes) {
  private static final int CHUNK_BYTES = 1 << 20;

  public static CheckedFile of(Path directory, Manifest manifest, String path) {
    Manifest.FileEntry entry = manifest.files().get(path);
    if (entry == null) {
      throw DatasetException.damaged(
          directory.resolve(ManifestFile.NAME), "it has no checksums for " + path);
    }
    return new CheckedFile(directory.resolve(path), entry, manifest.checksumBlockBytes());
  }

  public long bytes() {
    return entry.bytes();
  }

  public void checkSize() {
    try {
      checkSize(Files.size(path));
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
    OpenFile file = new OpenFile(path);
    try {
      checkSize(file.bytes());
    } catch (DatasetException e) {
      file.close();
      throw e;
    }
    return file;
  }

  public NpyHeader npyHeader() {
    try (InputStream in = Files.newInputStream(path)) {
      return NpyHeader.read(in);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  public void verify() {
    read(bytes(), (chunk, offset) -> {});
  }

  /**
   * Checks the whole file and passes on the bytes from {@code start}, with offsets from there. It
   * reads rather than maps, because a file truncated under native code would crash the JVM.
   */
  public void read(long start, ObjLongConsumer<ByteBuffer> sink) {
    checkSize();
    ByteBuffer chunk = ByteBuffer.allocateDirect((int) Math.min(CHUNK_BYTES, bytes()));
    chunk.order(ByteOrder.LITTLE_ENDIAN);
    try (FileChannel channel = FileChannel.open(path)) {
      BlockChecksums checksums = new BlockChecksums(this);
      for (long at = 0; at < bytes(); ) {
        int read =
            channel.read(chunk.clear().limit((int) Math.min(chunk.capacity(), bytes() - at)), at);
        if (read < 0) {
          throw DatasetException.damaged(path, "the file was cut short while it was read");
        }
        checksums.check(chunk.flip());
        if (at + read > start) {
          sink.accept(chunk.position((int) Math.max(0, start - at)), Math.max(0, at - start));
        }
        at += read;
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private DatasetException unreadable(IOException e) {
    return DatasetException.damaged(
        path,
        e instanceof NoSuchFileException
            ? "the file is missing"
            : "cannot read the file: " + (e instanceof NpyHeader.Invalid ? e.getMessage() : e));
  }
}
