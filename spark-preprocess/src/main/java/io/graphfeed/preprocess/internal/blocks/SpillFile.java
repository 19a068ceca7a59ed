package io.graphfeed.preprocess.internal.blocks;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UTFDataFormatException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.output.ChunkedOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A serialised value in the run's scratch folder, which any task can load. Others may be able to
 * write there, so the file's size and checksum travel here, and it may name no class but those that
 * values are made of.
 */
public record SpillFile<T>(Storage storage, String file, long bytes, long crc32c)
    implements Serializable {
  private static final int BUFFER_BYTES = 1 << 18;
  private static final String VALUE_CLASSES =
      "io.graphfeed.preprocess.**;io.graphfeed.dataset.**;java.lang.*;java.util.*;!*";

  static <T extends Serializable> SpillFile<T> write(Storage storage, String file, T value)
      throws IOException {
    CRC32C crc = new CRC32C();
    CountingOutputStream counted =
        new CountingOutputStream(new CheckedOutputStream(storage.create(file), crc));
    try (ObjectOutputStream out =
        // In chunks, a large array is summed and copied while it is in the processor's cache.
        new ObjectOutputStream(
            new BufferedOutputStream(
                new ChunkedOutputStream(counted, BUFFER_BYTES), BUFFER_BYTES))) {
      out.writeObject(value);
    }
    return new SpillFile<>(storage, file, counted.getByteCount(), crc.getValue());
  }

  // A file's name is unique, and each copy of a storage that a task sends back is another object.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SpillFile<?> stored && stored.file.equals(file);
  }

  @Override
  public int hashCode() {
    return file.hashCode();
  }

  @SuppressWarnings("unchecked")
  public T load() {
    try (CheckedInputStream checked = new CheckedInputStream(storage.open(file, 0), new CRC32C())) {
      Object value;
      try {
        ObjectInputStream in =
            new ObjectInputStream(new BufferedInputStream(checked, BUFFER_BYTES));
        // A changed length must not exhaust the heap before the checksum is known.
        in.setObjectInputFilter(
            ObjectInputFilter.Config.createFilter("maxarray=" + bytes + ";" + VALUE_CLASSES));
        value = in.readObject();
      } catch (ObjectStreamException
          | EOFException
          | UTFDataFormatException
          | ClassNotFoundException
          | RuntimeException e) {
        requireUnchanged(checked);
        throw e;
      }
      requireUnchanged(checked);
      return (T) value;
    } catch (IOException | ClassNotFoundException e) {
      throw new GraphFeedException("cannot read the intermediate file " + file + ": " + e, e);
    }
  }

  private void requireUnchanged(CheckedInputStream rest) throws IOException {
    rest.transferTo(OutputStream.nullOutputStream());
    if (rest.getChecksum().getValue() != crc32c) {
      throw new GraphFeedException(
          "the intermediate file %s was changed after it was written; run the job again"
              .formatted(file));
    }
  }

  /** Frees the disk space. Only the driver may, once no stage can run on the value again. */
  public void delete() {
    try {
      storage.delete(file);
    } catch (IOException e) {
      throw new GraphFeedException("cannot delete the intermediate file " + file + ": " + e, e);
    }
  }
}
