package io.graphfeed.dataset.internal.io;

import java.io.Serializable;
import java.util.List;

/** A handle with which any task can write bytes of a file, counted from {@code start}. */
public record FileTarget(Storage storage, String file, long start) implements Serializable {
  public PartWriter openAtByte(long offset) {
    return new PartWriter(List.of(skip(offset)), Byte.BYTES);
  }

  public FileTarget skip(long bytes) {
    return new FileTarget(storage, file, start + bytes);
  }

  public List<FilePiece> write(byte[] bytes) {
    try (PartWriter writer = openAtByte(0)) {
      writer.put(bytes, 0, bytes.length);
      return writer.finish();
    }
  }
}
