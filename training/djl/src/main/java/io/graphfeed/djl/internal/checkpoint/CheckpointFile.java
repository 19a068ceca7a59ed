package io.graphfeed.djl.internal.checkpoint;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.GraphFeedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * Reads and writes checkpoint files. A file is little-endian: {@link #MAGIC}, the header's length
 * as int32, the header as JSON, the weights and the two moments as float32, and the CRC-32 of all
 * after the magic.
 */
public final class CheckpointFile {
  private static final byte[] MAGIC = "graphfeed checkpoint 1\n".getBytes(US_ASCII);
  private static final ObjectMapper JSON = new ObjectMapper();

  private CheckpointFile() {}

  /** Makes its folder, and deletes what a run that was killed while writing left there. */
  public static void prepare(Path file) {
    Pattern partial =
        Pattern.compile(Pattern.quote(file.getFileName() + ".") + "[-0-9a-f]{36}\\.partial");
    try (DirectoryStream<Path> left =
        Files.newDirectoryStream(
            Files.createDirectories(file.toAbsolutePath().resolveSibling(".")),
            other -> partial.matcher(other.getFileName().toString()).matches())) {
      for (Path stale : left) {
        Files.deleteIfExists(stale);
      }
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** Replaces the file in one step, once the new bytes are on the disk. */
  public static void write(Path file, Checkpoint<?> checkpoint) {
    Path partial = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".partial");
    try {
      try (FileChannel out = FileChannel.open(partial, CREATE_NEW, WRITE)) {
        for (ByteBuffer bytes = encode(checkpoint); bytes.hasRemaining(); ) {
          out.write(bytes);
        }
        out.force(true);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  private static GraphFeedException cannotWrite(Path file, IOException cause) {
    return new GraphFeedException("cannot write the checkpoint " + file + ": " + cause, cause);
  }

  private static ByteBuffer encode(Checkpoint<?> checkpoint) throws IOException {
    byte[] header = JSON.writeValueAsBytes(checkpoint.header());
    int arrayBytes = checkpoint.weights().length * Float.BYTES;
    ByteBuffer bytes =
        ByteBuffer.allocate(MAGIC.length + 2 * Integer.BYTES + header.length + 3 * arrayBytes)
            .order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(MAGIC).putInt(header.length).put(header);
    for (float[] array : List.of(checkpoint.weights(), checkpoint.means(), checkpoint.squares())) {
      bytes.asFloatBuffer().put(array);
      bytes.position(bytes.position() + arrayBytes);
    }
    return bytes.putInt(crc(bytes.array(), MAGIC.length, bytes.position())).flip();
  }

  public static <E> Checkpoint<E> read(Path file, Class<E> epochType) {
    try (InputStream in = Files.newInputStream(file)) {
      if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
        throw new GraphFeedException(
            file + " is not a checkpoint that this release of graphfeed wrote; name another file");
      }
      ByteBuffer bytes = ByteBuffer.wrap(in.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
      int end = bytes.limit() - Integer.BYTES;
      if (end < Integer.BYTES || bytes.getInt(end) != crc(bytes.array(), 0, end)) {
        throw new GraphFeedException(
            file
                + " is damaged: its checksum does not match; restore it, or delete it to start again");
      }
      return decode(bytes, epochType);
    } catch (IOException e) {
      throw new GraphFeedException("cannot read the checkpoint " + file + ": " + e, e);
    }
  }

  private static <E> Checkpoint<E> decode(ByteBuffer bytes, Class<E> epochType) throws IOException {
    byte[] json = new byte[bytes.getInt()];
    bytes.get(json);
    Checkpoint.Header<E> header =
        JSON.readValue(
            json,
            JSON.getTypeFactory().constructParametricType(Checkpoint.Header.class, epochType));
    float[][] arrays = new float[3][header.shape().weightCount()];
    bytes.asFloatBuffer().get(arrays[0]).get(arrays[1]).get(arrays[2]);
    return new Checkpoint<>(header, arrays[0], arrays[1], arrays[2]);
  }

  private static int crc(byte[] bytes, int from, int to) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, to - from);
    return (int) crc.getValue();
  }
}
