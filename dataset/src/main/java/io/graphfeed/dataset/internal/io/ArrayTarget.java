package io.graphfeed.dataset.internal.io;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.format.NpyHeader;
import java.io.Serializable;
import java.util.List;

/**
 * A handle with which any task can write rows of a {@code .npy} file whose header is already
 * written.
 */
public record ArrayTarget(FileTarget data, Manifest.Array entry) implements Serializable {
  public String file() {
    return data.file();
  }

  public PartWriter openAtRow(long row) {
    return openAtByte(row * NpyHeader.padded(entry.dtype(), entry.shape()).rowBytes());
  }

  /** Opens a part that starts this many bytes into the data. */
  public PartWriter openAtByte(long offset) {
    return new PartWriter(List.of(data.skip(offset)), entry.dtype().bytes());
  }

  public long dataBytes() {
    return NpyHeader.padded(entry.dtype(), entry.shape()).dataBytes();
  }
}
