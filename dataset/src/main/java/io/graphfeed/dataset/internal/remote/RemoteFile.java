package io.graphfeed.dataset.internal.remote;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.graphfeed.dataset.DatasetException;
import io.graphfeed.dataset.DatasetException.Kind;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.ReadOnlyStorage;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

/**
 * Downloads or verifies one file of a remote store, with a thread for each checksum block. A fault
 * of the store's is a {@link DatasetException}, and one of this host's an {@link IOException}.
 */
record RemoteFile(
    ReadOnlyStorage store, String uri, Manifest.FileEntry entry, int blockBytes, int threads) {
  private static final int CHUNK_BYTES = 1 << 20;
  private static final long POLL_MILLIS = 100;
  // For bytes that were damaged on the way. Connectors retry failed requests themselves.
  private static final int ATTEMPTS = 3;

  private record Block(long start, long end, long crc32) {}

  private interface BlockWork {
    void run(Block block, byte[] buffer) throws IOException;
  }

  private interface Sink {
    void write(ByteBuffer chunk, long position) throws IOException;
  }

  void checkSize() {
    try {
      store.checkSize(uri, entry.bytes());
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Reads every block, and keeps none. */
  void verify() throws IOException {
    checkSize();
    forEachBlock((block, buffer) -> download(block, buffer, (chunk, position) -> {}));
  }

  /**
   * Fills a file of the full length. When {@code resuming}, the blocks that match their checksums
   * are the finished ones, which holds even after a power cut.
   */
  void copyTo(Path partial, boolean resuming) throws IOException {
    try (FileChannel out = FileChannel.open(partial, READ, WRITE)) {
      Sink sink =
          (chunk, position) -> {
            while (chunk.hasRemaining()) {
              out.write(chunk, position + chunk.position());
            }
          };
      forEachBlock(
          (block, buffer) -> {
            if (!resuming || !isFinished(out, block, buffer)) {
              download(block, buffer, sink);
            }
          });
      out.force(true);
    }
  }

  private static boolean isFinished(FileChannel file, Block block, byte[] buffer)
      throws IOException {
    CRC32 crc = new CRC32();
    for (long at = block.start; at < block.end; ) {
      int read = file.read(ByteBuffer.wrap(buffer, 0, chunkBytes(block, at)), at);
      if (read < 0) {
        return false;
      }
      crc.update(buffer, 0, read);
      at += read;
    }
    return crc.getValue() == block.crc32;
  }

  private void download(Block block, byte[] buffer, Sink sink) throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      CRC32 crc = new CRC32();
      try (InputStream in = open(block)) {
        for (long at = block.start; at < block.end; at += CHUNK_BYTES) {
          int bytes = chunkBytes(block, at);
          read(in, buffer, bytes);
          crc.update(buffer, 0, bytes);
          sink.write(ByteBuffer.wrap(buffer, 0, bytes), at);
        }
      }
      if (crc.getValue() == block.crc32) {
        return;
      }
    }
    throw damaged("bytes %d to %d do not match their checksum".formatted(block.start, block.end));
  }

  private static int chunkBytes(Block block, long at) {
    return (int) Math.min(CHUNK_BYTES, block.end - at);
  }

  private InputStream open(Block block) {
    try {
      return store.open(uri, block.start, block.end - block.start);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void read(InputStream in, byte[] buffer, int bytes) {
    try {
      if (in.readNBytes(buffer, 0, bytes) < bytes) {
        throw damaged("the file was cut short while it was read");
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private void forEachBlock(BlockWork work) throws IOException {
    int blocks = entry.crc32().length;
    int workers = Math.max(1, Math.min(threads, blocks));
    AtomicInteger next = new AtomicInteger();
    ExecutorService pool = Executors.newFixedThreadPool(workers, RemoteFile::newThread);
    try {
      CompletionService<Boolean> ended = new ExecutorCompletionService<>(pool);
      for (int i = 0; i < workers; i++) {
        var unused =
            ended.submit(
                () -> {
                  byte[] buffer = new byte[CHUNK_BYTES];
                  for (int n = next.getAndIncrement(); n < blocks; n = next.getAndIncrement()) {
                    work.run(block(n), buffer);
                  }
                  return true;
                });
      }
      for (int running = workers; running > 0; ) {
        store.checkNotCancelled();
        Future<Boolean> worker = ended.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
        if (worker != null) {
          worker.get();
          running--;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while reading " + uri);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException local) {
        throw local;
      }
      throw e.getCause() instanceof DatasetException known ? known : unreadable(e);
    } finally {
      next.set(blocks);
      pool.shutdownNow();
    }
  }

  private Block block(int number) {
    long start = (long) number * blockBytes;
    return new Block(start, Math.min(entry.bytes(), start + blockBytes), entry.crc32()[number]);
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "graphfeed-copy");
    thread.setDaemon(true);
    return thread;
  }

  private DatasetException unreadable(Exception cause) {
    return DatasetException.ofRead(uri, cause);
  }

  private DatasetException damaged(String cause) {
    return new DatasetException(Kind.DAMAGED, uri, cause);
  }
}
