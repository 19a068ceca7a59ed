package io.graphfeed.dataset.internal.remote;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetException.Kind;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.ArrayRegion;
import io.graphfeed.dataset.internal.format.CheckedFile;
import io.graphfeed.dataset.internal.format.DatasetContents;
import io.graphfeed.dataset.internal.format.FileOrigin;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import io.graphfeed.dataset.internal.format.RunHistory;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.IoAction;
import io.graphfeed.dataset.internal.memory.PathLock;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Secrets;
import io.graphfeed.dataset.internal.util.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a dataset in a remote store, whose files are copied to this host on demand. It touches
 * this host's disk only when a file is first used.
 */
public final class RemoteDataset implements AutoCloseable {
  private final ReadOnlyStorage store;
  private final String uri;
  private final RunHistory history;
  private final Manifest manifest;
  private final CopyFolder copies;
  private final CopySettings settings;
  private final Consumer<String> log;
  private final Set<Path> heldRuns = new HashSet<>();
  private final Scope holds = new Scope();
  private boolean closed;

  /** Reads the manifest. {@code log} hears of each copy and each wait. */
  public RemoteDataset(DatasetFolder folder, CopySettings settings, Consumer<String> log) {
    this(
        folder.storage(),
        folder.root(),
        folder.storage().readHistory(folder.root()),
        null,
        settings,
        log);
  }

  private RemoteDataset(
      ReadOnlyStorage store,
      String uri,
      RunHistory history,
      @Nullable String runId,
      CopySettings settings,
      Consumer<String> log) {
    this.store = store;
    this.uri = uri;
    this.history = history;
    this.manifest = history.manifestOf(runId, store, uri);
    this.settings = settings;
    this.copies = new CopyFolder(settings);
    this.log = line -> log.accept(Secrets.hide(line));
  }

  /** One of the runs that the dataset kept when this was made. Null is the current one. */
  public RemoteDataset atRun(@Nullable String runId) {
    return new RemoteDataset(store, uri, history, runId, settings, log);
  }

  public ReadOnlyStorage store() {
    return store;
  }

  public String uri() {
    return uri;
  }

  /** What the manifest's paths are relative to, on this host. */
  public Path directory() {
    return copies.root();
  }

  /** It lists no files, as there are no sizes to check until they are copied. */
  public DatasetContents contents() {
    return new DatasetContents(
        manifest, array -> ArrayRegion.ofUnreadNpy(file(array.path()), array), List.of());
  }

  /** One of the manifest's files. Using it copies it. */
  public CheckedFile file(String path) {
    return CheckedFile.of(directory(), manifest, path).from(new Copy(path));
  }

  /** Checks the store's bytes of one of the manifest's files, whatever this host has. */
  public void verifyInStore(String path) {
    explainingFailure(() -> inStore(path).verify());
  }

  private RemoteFile inStore(String path) {
    return new RemoteFile(
        store,
        ReadOnlyStorage.resolve(uri, path),
        requireNonNull(manifest.files().get(path)),
        manifest.checksumBlockBytes(),
        settings.threads());
  }

  private final class Copy implements FileOrigin {
    private final RemoteFile source;
    private final Path relative;
    private final Path file;

    Copy(String path) {
      this.source = inStore(path);
      this.relative = Path.of(path).normalize();
      this.file = directory().resolve(relative);
    }

    @Override
    public void fetch() {
      if (relative.getNameCount() < 3) {
        throw new DatasetException(Kind.DAMAGED, source.uri(), "it is in no run's folder");
      }
      explainingFailure(
          () -> {
            hold(directory().resolve(relative.subpath(0, 2)));
            if (!hasFullLength(file)) {
              copyUnderLock();
            }
          });
    }

    private void copyUnderLock() throws IOException {
      Files.createDirectories(file.getParent());
      try (PathLock lock = new PathLock(Files.write(beside(".lock"), new byte[0], CREATE))) {
        if (!lock.tryExclusive()) {
          log.accept("Waiting for another task's copy of " + source.uri());
          lock.awaitExclusive(store::checkNotCancelled);
        }
        if (!hasFullLength(file)) {
          copy();
        }
      }
    }

    private void copy() throws IOException {
      source.checkSize();
      long bytes = source.entry().bytes();
      Path partial = beside(".partial");
      boolean resuming = hasFullLength(partial);
      if (!resuming) {
        copies.discard(file);
        copies.reserve(partial, bytes, source.uri());
      }
      log.accept(
          "%s %s (%s)"
              .formatted(resuming ? "Resuming" : "Copying", source.uri(), Sizes.bytes(bytes)));
      try {
        source.copyTo(partial, resuming);
      } catch (IOException e) {
        if (!Thread.currentThread().isInterrupted()) {
          // The disk may have filled up, and only a new reservation makes room.
          copies.discard(partial);
        }
        throw e;
      }
      copies.publish(partial, file);
    }

    private boolean hasFullLength(Path path) {
      return Files.isRegularFile(path) && path.toFile().length() == source.entry().bytes();
    }

    private Path beside(String suffix) {
      return file.resolveSibling(file.getFileName() + suffix);
    }

    @Override
    public boolean discardCopy() {
      explainingFailure(() -> copies.discard(file));
      return true;
    }
  }

  private synchronized void hold(Path run) throws IOException {
    if (closed) {
      throw new IllegalStateException("the dataset is closed");
    }
    if (!heldRuns.contains(run)) {
      copies.hold(run, holds);
      heldRuns.add(run);
    }
  }

  private void explainingFailure(IoAction transfer) {
    try {
      transfer.run();
    } catch (DatasetException e) {
      RunHistory.checkStillKept(store, uri, manifest.runId());
      throw e;
    } catch (IOException e) {
      throw new GraphFeedException(
          Thread.currentThread().isInterrupted()
              ? "interrupted while copying " + uri
              : "cannot keep copies in %s: %s; mend that, or set %s (--copy-dir) to another folder"
                  .formatted(directory(), e, CopySettings.DIRECTORY),
          e);
    }
  }

  /** Lets its copies be evicted. */
  @Override
  public synchronized void close() {
    closed = true;
    holds.close();
  }
}
