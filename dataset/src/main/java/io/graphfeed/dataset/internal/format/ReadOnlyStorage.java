package io.graphfeed.dataset.internal.format;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetException.Kind;
import java.io.IOException;
import java.io.InputStream;

/** A file system that datasets are read from. Paths are absolute, and any thread may call it. */
public interface ReadOnlyStorage {
  boolean exists(String path) throws IOException;

  long size(String file) throws IOException;

  boolean isFolder(String path) throws IOException;

  InputStream open(String file, long offset) throws IOException;

  /** For a caller that will read just {@code bytes}. The stream may go on past them. */
  default InputStream open(String file, long offset, long bytes) throws IOException {
    return open(file, offset);
  }

  /** Throws if the calling thread's work was cancelled without an interrupt. */
  default void checkNotCancelled() {}

  default byte[] read(String file) throws IOException {
    try (InputStream in = open(file, 0)) {
      return in.readAllBytes();
    }
  }

  default Manifest readManifest(String root) {
    return readHistory(root).current();
  }

  default RunHistory readHistory(String root) {
    String file = resolve(root, ManifestFile.NAME);
    try {
      if (!exists(file)) {
        boolean marked = exists(resolve(root, ManifestFile.LOCK_NAME));
        throw ManifestFile.absent(root, marked, isFolder(root), exists(root));
      }
      return ManifestFile.parseHistory(file, read(file));
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }

  /** Throws unless the file exists and has the size that it was written with. */
  default void checkSize(String file, long written) throws IOException {
    if (!exists(file)) {
      throw new DatasetException(Kind.DAMAGED, file, "the file is missing");
    }
    long bytes = size(file);
    if (bytes != written) {
      throw new DatasetException(
          Kind.DAMAGED,
          file,
          "the file has %d bytes, but was written with %d".formatted(bytes, written));
    }
  }

  static String resolve(String root, String path) {
    return root.endsWith("/") ? root + path : root + "/" + path;
  }
}
