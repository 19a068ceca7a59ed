package io.graphfeed.preprocess.internal.base;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/** Lets executors read the rows of one of a dataset's arrays in order. */
public record StoredRows(Storage storage, String file, long start, long rows, int rowBytes)
    implements Serializable {
  static StoredRows of(DatasetFolder dataset, Manifest manifest, Manifest.Array array) {
    long rows = array.shape()[0];
    long rowBytes =
        Arrays.stream(array.shape()).skip(1).reduce(array.dtype().bytes(), (a, b) -> a * b);
    long start = requireNonNull(manifest.files().get(array.path())).bytes() - rows * rowBytes;
    return new StoredRows(
        dataset.storage(), dataset.resolve(array.path()), start, rows, Math.toIntExact(rowBytes));
  }

  /** Passes on each row's bytes, which are valid during the call only, and its number. */
  public void read(long first, long count, ObjLongConsumer<byte[]> sink) {
    byte[] row = new byte[rowBytes];
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(storage.open(file, start + first * rowBytes)))) {
      for (long number = first; number < first + count; number++) {
        in.readFully(row);
        sink.accept(row, number);
      }
    } catch (IOException e) {
      throw new GraphFeedException("cannot read " + file + ": " + e, e);
    }
  }
}
