package io.graphfeed.loader.internal.attach;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.NpyHeader;
import io.graphfeed.loader.internal.seeds.ListedNodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A {@code .npy} file whose rows any threads and processes write, in any order. Until it is
 * finished it has another name, and ends with a byte per row that says whether the row was written.
 */
public record LayerFile(String path, NpyHeader header) implements Serializable {
  private static final byte WRITTEN = 1;
  private static final int MARKS_PER_READ = 1 << 16;

  static Path partial(Path file) {
    return Path.of(file + ".partial");
  }

  private Path partial() {
    return partial(Path.of(path));
  }

  private long marks() {
    return header.dataOffset() + header.dataBytes();
  }

  /** Starts it with no row written. An earlier result goes, so that it cannot pass for this one. */
  public void create() {
    if (Files.isDirectory(Path.of(path))) {
      throw new GraphFeedException(path + " is a folder; name a .npy file for the output");
    }
    try {
      Files.createDirectories(partial().getParent());
      Files.deleteIfExists(Path.of(path));
      Files.deleteIfExists(partial());
      try (FileChannel channel = FileChannel.open(partial(), CREATE_NEW, WRITE)) {
        write(channel, ByteBuffer.allocate(1), marks() + header.shape()[0] - 1);
        write(channel, ByteBuffer.wrap(header.encode()), 0);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Throws unless it has been created with this header, and is not finished. */
  public void checkCreated() {
    try (InputStream in = Files.newInputStream(partial())) {
      NpyHeader found = NpyHeader.read(in);
      if (!Arrays.equals(found.encode(), header.encode())) {
        throw new GraphFeedException(
            "%s was created as %s, not %s".formatted(path, found.describe(), header.describe()));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes the buffer's rows, from its position on, to these rows of the file. */
  public void write(long[] rows, ByteBuffer values) {
    int rowBytes = (int) header.rowBytes();
    byte[] written = new byte[rows.length];
    Arrays.fill(written, WRITTEN);
    try (FileChannel channel = FileChannel.open(partial(), WRITE)) {
      boolean marked = hasMarks(channel);
      for (int first = 0, count; first < rows.length; first += count) {
        count = 1;
        while (first + count < rows.length && rows[first + count] == rows[first] + count) {
          count++;
        }
        ByteBuffer run = values.slice(values.position() + first * rowBytes, count * rowBytes);
        write(channel, run, header.dataOffset() + rows[first] * rowBytes);
        if (marked) {
          write(channel, ByteBuffer.wrap(written, 0, count), marks() + rows[first]);
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void write(FileChannel channel, ByteBuffer bytes, long at) throws IOException {
    while (bytes.hasRemaining()) {
      at += channel.write(bytes, at);
    }
  }

  /** Gives it its name if every row is written. Once it has that, this does nothing. */
  public void finish() {
    if (Files.exists(Path.of(path)) && !Files.exists(partial())) {
      return;
    }
    try {
      try (FileChannel channel = FileChannel.open(partial(), READ, WRITE)) {
        if (hasMarks(channel)) {
          requireEveryRow(channel);
          // Without its marks it counts as whole, so the rows reach the disk first.
          channel.force(true);
        }
        channel.truncate(marks()).force(true);
      }
      Files.move(partial(), Path.of(path), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** It has none if {@link #finish} found every row written, and was stopped before the rename. */
  private boolean hasMarks(FileChannel channel) throws IOException {
    long size = channel.size();
    if (size != marks() && size != marks() + header.shape()[0]) {
      throw new GraphFeedException(
          partial() + " was changed by something else; write to a new output");
    }
    return size != marks();
  }

  private void requireEveryRow(FileChannel channel) throws IOException {
    long rows = header.shape()[0];
    long written = 0;
    List<Long> examples = new ArrayList<>();
    ByteBuffer marks = ByteBuffer.allocate(MARKS_PER_READ);
    for (long row = 0; channel.read(marks.clear(), marks() + row) > 0; ) {
      for (marks.flip(); marks.hasRemaining(); row++) {
        if (marks.get() == WRITTEN) {
          written++;
        } else if (examples.size() < ListedNodes.EXAMPLES) {
          examples.add(row);
        }
      }
    }
    if (written != rows) {
      throw new GraphFeedException(
          ("%d of the %d rows of %s were not written, such as %s; write every batch of every rank"
                  + " before finishing it")
              .formatted(rows - written, rows, path, examples));
    }
  }

  private GraphFeedException failure(IOException e) {
    return new GraphFeedException(
        e instanceof NoSuchFileException
            ? ("%s is missing: the output is finished or was never created, or this process does"
                    + " not share its file system")
                .formatted(partial())
            : "cannot write %s: %s".formatted(partial(), e),
        e);
  }
}
