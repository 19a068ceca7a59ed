package io.graphfeed.dataset.internal.io;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetException.Kind;
import io.graphfeed.dataset.internal.commit.RunFolders;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a dataset is, or will be, on any file system. */
public record DatasetFolder(Storage storage, String root) {
  public static DatasetFolder local(Path directory) {
    return new DatasetFolder(PosixStorage.INSTANCE, directory.toAbsolutePath().toString());
  }

  public boolean isLocal() {
    return storage instanceof PosixStorage;
  }

  public String resolve(String path) {
    return ReadOnlyStorage.resolve(root, path);
  }

  public String relative(String file) {
    return file.substring(resolve("").length());
  }

  public Manifest readManifest() {
    return storage.readManifest(root);
  }

  /** The current run's manifest, and then those of the replaced runs that are still there. */
  public List<Manifest> readRuns() {
    try {
      return new RunFolders(this).manifestsOf(storage.readHistory(root));
    } catch (IOException e) {
      throw DatasetException.ofRead(resolve("data"), e);
    }
  }

  /** Reads one of the manifest's files, and throws unless it is as it was written. */
  public void verify(Manifest manifest, String path) {
    String file = resolve(path);
    Manifest.FileEntry entry = manifest.files().get(path);
    if (entry == null) {
      throw damaged(resolve(ManifestFile.NAME), "it has no checksums for " + path);
    }
    try {
      checkSize(path, entry);
      List<FilePiece> blocks = FilePiece.ofFile(storage, file, manifest.checksumBlockBytes());
      for (int i = 0; i < blocks.size(); i++) {
        FilePiece block = blocks.get(i);
        if (Integer.toUnsignedLong(block.crc()) != entry.crc32()[i]) {
          throw damaged(
              file,
              "bytes %d to %d do not match their checksum"
                  .formatted(block.offset(), block.offset() + block.bytes()));
        }
      }
    } catch (IOException e) {
      throw DatasetException.ofRead(file, e);
    }
  }

  public void checkSize(String path, Manifest.FileEntry entry) throws IOException {
    storage.checkSize(resolve(path), entry.bytes());
  }

  private static DatasetException damaged(String file, String cause) {
    return new DatasetException(Kind.DAMAGED, file, cause);
  }
}
