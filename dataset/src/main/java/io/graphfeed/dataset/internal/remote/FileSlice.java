package io.graphfeed.dataset.internal.remote;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.io.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.zip.CRC32;

/** A contiguous range of a file that is yet to be assembled from fragments. */
public record FileSlice(String file, List<FilePiece> pieces) implements Serializable {
  long bytes() {
    return pieces.stream().mapToLong(FilePiece::bytes).sum();
  }

  /** Fails if a fragment no longer has the bytes that its task wrote. */
  void copyTo(OutputStream out, Storage storage) throws IOException {
    byte[] chunk = new byte[1 << 18];
    for (int next = 0; next < pieces.size(); ) {
      String fragment = requireNonNull(pieces.get(next).fragment());
      long position = pieces.get(next).fragmentOffset();
      try (InputStream in = storage.open(fragment, position)) {
        while (next < pieces.size()
            && fragment.equals(pieces.get(next).fragment())
            && position == pieces.get(next).fragmentOffset()) {
          FilePiece piece = pieces.get(next++);
          copy(piece, in, out, chunk);
          position += piece.bytes();
        }
      }
    }
  }

  private static void copy(FilePiece piece, InputStream in, OutputStream out, byte[] chunk)
      throws IOException {
    CRC32 crc = new CRC32();
    int left = piece.bytes();
    int read;
    do {
      read = in.readNBytes(chunk, 0, Math.min(left, chunk.length));
      crc.update(chunk, 0, read);
      out.write(chunk, 0, read);
      left -= read;
    } while (read > 0 && left > 0);
    if (left > 0 || (int) crc.getValue() != piece.crc()) {
      throw new IOException("the intermediate file " + piece.fragment() + " is damaged");
    }
  }
}
