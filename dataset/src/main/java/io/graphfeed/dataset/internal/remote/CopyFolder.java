package io.graphfeed.dataset.internal.remote;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.io.IoAction;
import io.graphfeed.dataset.internal.io.PosixStorage;
import io.graphfeed.dataset.internal.memory.PathLock;
import io.graphfeed.dataset.internal.memory.UserFolder;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Manages the folder where a host keeps one user's copies of remote files, and evicts the least
 * recently used. A file keeps its manifest path, {@code data/RUN/NAME}, so datasets that name the
 * files of one run share them. A run's folder is what gets evicted.
 *
 * <p>A reader holds a shared lock on the run's folder, whose modification time is its last use.
 * Files appear, move and go only under an exclusive lock on the root. An unfinished file already
 * has its full length, so the files' lengths are all the bookkeeping there is.
 */
final class CopyFolder {
  private final CopySettings settings;
  private final Path root;

  private record Run(Path folder, FileTime used, long bytes) {}

  CopyFolder(CopySettings settings) {
    this.settings = settings;
    this.root = UserFolder.in(settings.directory().normalize());
  }

  Path root() {
    return root;
  }

  /** Keeps a run's folder from eviction until the scope closes. */
  void hold(Path run, Scope scope) throws IOException {
    UserFolder.create(root);
    alone(
        () -> {
          Files.createDirectories(run);
          scope.own(new PathLock(run)).awaitShared();
          markUsed(run);
          scope.own((AutoCloseable) () -> markUsed(run));
        });
  }

  private static void markUsed(Path run) throws IOException {
    if (Files.exists(run)) {
      Files.setLastModifiedTime(run, FileTime.from(Instant.now()));
    }
  }

  /** Creates a sparse file, after evicting what it must. {@code source} names it in errors. */
  void reserve(Path file, long bytes, String source) throws IOException {
    alone(
        () -> {
          Files.deleteIfExists(file);
          makeRoom(bytes, source);
          try (RandomAccessFile created = new RandomAccessFile(file.toFile(), "rw")) {
            created.setLength(bytes);
          }
        });
  }

  void publish(Path partial, Path file) throws IOException {
    alone(() -> Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE));
  }

  void discard(Path file) throws IOException {
    alone(() -> Files.deleteIfExists(file));
  }

  private void alone(IoAction change) throws IOException {
    try (PathLock lock = new PathLock(root)) {
      lock.awaitExclusive();
      change.run();
    }
  }

  /** Evicts nothing unless that makes enough room. */
  private void makeRoom(long bytes, String source) throws IOException {
    FileStore disk = Files.getFileStore(root);
    long limit = settings.limit().orElse(disk.getTotalSpace() / 2);
    long free = disk.getUsableSpace();
    List<Run> runs = runsByLastUse();
    long kept = runs.stream().mapToLong(Run::bytes).sum();
    List<Run> evicted = new ArrayList<>();
    try (Scope locks = new Scope()) {
      for (Run run : runs) {
        if ((kept + bytes > limit || bytes > free)
            && locks.own(new PathLock(run.folder)).tryExclusive()) {
          evicted.add(run);
          kept -= run.bytes;
          free += run.bytes;
        }
      }
      String problem = "%s (%s) does not fit in %s".formatted(source, Sizes.bytes(bytes), root);
      if (kept + bytes > limit) {
        throw new GraphFeedException(
            "%s: the limit is %s, and copies in use take %s; raise %s (--copy-limit)"
                .formatted(problem, Sizes.bytes(limit), Sizes.bytes(kept), CopySettings.LIMIT));
      }
      if (bytes > free) {
        throw new GraphFeedException(
            "%s: the disk has room for %s; set %s (--copy-dir) to a larger one"
                .formatted(problem, Sizes.bytes(free), CopySettings.DIRECTORY));
      }
      for (Run run : evicted) {
        PosixStorage.deleteTree(run.folder);
      }
    }
  }

  private List<Run> runsByLastUse() throws IOException {
    List<Run> runs = new ArrayList<>();
    try (Stream<Path> folders = Files.list(root.resolve("data"))) {
      for (Path folder : folders.toList()) {
        try (Stream<Path> files =
            Files.find(folder, Integer.MAX_VALUE, (p, is) -> is.isRegularFile())) {
          long bytes = files.mapToLong(file -> file.toFile().length()).sum();
          runs.add(new Run(folder, Files.getLastModifiedTime(folder), bytes));
        }
      }
    }
    runs.sort(Comparator.comparing(Run::used));
    return runs;
  }
}
