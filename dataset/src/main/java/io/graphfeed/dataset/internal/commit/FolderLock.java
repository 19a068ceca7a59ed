package io.graphfeed.dataset.internal.commit;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.ManifestFile;
import io.graphfeed.dataset.internal.util.Scope;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps other writers out of a local folder for a whole run. */
final class FolderLock {
  // Closing any channel to a file drops the process's lock on it, so a JVM must not try twice.
  private static final Set<Path> LOCKED_HERE = ConcurrentHashMap.newKeySet();

  private FolderLock() {}

  /** Locks the folder, given by its real path, until the scope closes. */
  static void take(Path root, Scope scope) throws IOException {
    if (LOCKED_HERE.add(root)) {
      scope.onClose(() -> LOCKED_HERE.remove(root));
      Path file = root.resolve(ManifestFile.LOCK_NAME);
      if (scope.own(FileChannel.open(file, CREATE, WRITE)).tryLock() != null) {
        return;
      }
    }
    throw new GraphFeedException("another job is writing " + root + "; wait for it to end");
  }
}
