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
        throw withoutManifest(root);
      }
      return ManifestFile.parseHistory(file, read(file));
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }

  private DatasetException withoutManifest(String root) throws IOException {
    if (exists(resolve(root, ManifestFile.LOCK_NAME))) {
      return new DatasetException(
          Kind.UNFINISHED,
          resolve(root, ManifestFile.NAME),
          "missing, so the dataset is unfinished: its job is still running or was stopped");
    }
    String notAFolder = exists(root) ? "it is a file, not a folder" : "there is no such folder";
    String cause = isFolder(root) ? "it has no " + ManifestFile.NAME : notAFolder;
    return new DatasetException(
        Kind.ABSENT,
        root,
        "not a graphfeed dataset: " + cause + "; 'graphfeed preprocess' makes one");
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
