package io.graphfeed.dataset.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The place and CRC-32 of some written bytes that lie within one checksum block of their file. If
 * there is a {@code fragment}, the bytes wait in that scratch file, at {@code fragmentOffset}.
 */
public record FilePiece(
    String file, long offset, int bytes, int crc, @Nullable String fragment, long fragmentOffset)
    implements Serializable {
  public static final int BLOCK_BYTES = 16 << 20;

  // In CRC-32's reflected bit order, where the top bit is the coefficient of x^0.
  private static final int POLYNOMIAL = 0xEDB88320;
  private static final int X_TO_THE_8 = 1 << (31 - 8);

  public FilePiece(String file, long offset, int bytes, int crc) {
    this(file, offset, bytes, crc, null, 0);
  }

  /** Reads a file that is complete, and returns a piece for each block. */
  public static List<FilePiece> ofFile(Storage storage, String file, int blockBytes)
      throws IOException {
    List<FilePiece> pieces = new ArrayList<>();
    byte[] chunk = new byte[1 << 16];
    try (InputStream in = storage.open(file, 0)) {
      for (long offset = 0; ; offset += blockBytes) {
        CRC32 crc = new CRC32();
        int bytes = 0;
        int read;
        do {
          read = in.readNBytes(chunk, 0, Math.min(chunk.length, blockBytes - bytes));
          crc.update(chunk, 0, read);
          bytes += read;
        } while (read > 0);
        if (bytes == 0) {
          return pieces;
        }
        pieces.add(new FilePiece(file, offset, bytes, (int) crc.getValue()));
      }
    }
  }

  /** The CRC-32 of adjacent pieces, given in order. */
  public static long crcOf(List<FilePiece> pieces) {
    int crc = 0;
    for (FilePiece piece : pieces) {
      crc = shift(crc, piece.bytes) ^ piece.crc;
    }
    return Integer.toUnsignedLong(crc);
  }

  /** Multiplies by x^(8 * bytes), which is what appending that many bytes does to a CRC. */
  private static int shift(int crc, int bytes) {
    int result = crc;
    int power = X_TO_THE_8;
    for (int rest = bytes; rest != 0; rest >>>= 1) {
      if ((rest & 1) != 0) {
        result = multiply(result, power);
      }
      power = multiply(power, power);
    }
    return result;
  }

  private static int multiply(int a, int b) {
    int product = 0;
    int term = b;
    for (int rest = a; rest != 0; rest <<= 1) {
      product ^= rest < 0 ? term : 0;
      term = (term >>> 1) ^ ((term & 1) != 0 ? POLYNOMIAL : 0);
    }
    return product;
  }
}
