package io.graphfeed.preprocess.internal.read.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.read.text.LineReader;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyFramedOutputStream;

class CompressionTest {
  @TempDir Path temp;

  private static List<String> rows(int count) {
    return IntStream.range(0, count).mapToObj(row -> row + "," + row * 7919 % 1000).toList();
  }

  private static byte[] pack(String name, List<String> rows) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out =
        switch (name) {
          case "t.zst" -> new ZstdOutputStream(packed).setChecksum(true);
          case "t.sz" -> new SnappyFramedOutputStream(packed);
          case "frame.lz4" ->
              new LZ4FrameOutputStream(
                  packed,
                  LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                  LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE,
                  LZ4FrameOutputStream.FLG.Bits.CONTENT_CHECKSUM);
          default ->
              new CompressionCodecFactory(TextFiles.CONF)
                  .getCodec(new org.apache.hadoop.fs.Path(name))
                  .createOutputStream(packed);
        }) {
      out.write((String.join("\n", rows) + "\n").getBytes(UTF_8));
    }
    return packed.toByteArray();
  }

  private List<String> read(String name, byte[] bytes) throws IOException {
    List<String> rows = new ArrayList<>();
    try (LineReader lines =
        new LineReader(
            TextFiles.CONF, new TextFiles(temp).write(name, bytes), TextOptions.DEFAULTS)) {
      while (lines.next()) {
        rows.add(lines.text());
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"t.gz", "t.bz2", "t.deflate", "t.snappy", "t.lz4", "t.zst", "t.sz", "frame.lz4"})
  void readsLargeAndJoinedFiles(String name) throws IOException {
    List<String> rows = new ArrayList<>(rows(30_000));
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.writeBytes(pack(name, rows));
    joined.writeBytes(pack(name, List.of("1,2")));
    rows.add("1,2");
    assertThat(read(name, joined.toByteArray())).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"t.gz", "t.bz2", "t.deflate", "t.snappy", "t.lz4", "t.zst", "t.sz", "frame.lz4"})
  void refusesAFileThatIsCutAnywhere(String name) throws IOException {
    // A codec stores the first as it is.
    refusesEveryCut(name, pack(name, rows(8)));
    refusesEveryCut(name, pack(name, Collections.nCopies(50, "1,2")));
  }

  private void refusesEveryCut(String name, byte[] packed) {
    // Snappy's frames may end after their signature.
    for (int length = name.equals("t.sz") ? 11 : 1; length < packed.length; length++) {
      byte[] cut = Arrays.copyOf(packed, length);
      assertThatThrownBy(() -> read(name, cut), "%s, %d of %d bytes", name, length, packed.length)
          .isInstanceOf(BadInputException.class)
          .hasMessageContainingAll(name, "cannot read it");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.gz", "t.bz2", "t.deflate", "t.zst", "t.sz", "frame.lz4"})
  void aFlippedBitChangesNoRow(String name) throws IOException {
    List<String> rows = rows(20);
    byte[] packed = pack(name, rows);
    for (int at = 0; at < packed.length; at++) {
      byte[] flipped = packed.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      try {
        assertThat(read(name, flipped)).as("byte %d", at).isEqualTo(rows);
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining(name);
      }
    }
  }
}
