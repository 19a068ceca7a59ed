package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.numbers;
import static io.graphfeed.preprocess.Tables.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.read.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged file gives rows or a clear error. */
class SourceFuzzTest {
  private static final int ROUNDS = Integer.getInteger("graphfeed.fuzz.rounds", 40);
  private static final byte[] TELLING = "\"\n\r\t ,;[]{}()#%-.:e0199\\\0".getBytes(UTF_8);
  private static final List<Field> FIELDS =
      List.of(Field.id("0"), Field.id("1"), numbers("2"), texts("1-2"), Field.time("0"));

  @TempDir Path temp;

  private static byte[] sample(String name) throws IOException {
    String edges = "src,dst,w\n" + "1,22,3\n4,\"a \"\"b\"\"\",\"[0.5, 1]\"\n333,4,1e-3\n".repeat(3);
    return switch (name) {
      case "e.csv" -> edges.getBytes(UTF_8);
      case "e.csv.gz" -> Tables.gzip(edges);
      case "e.txt" -> ("# edges\n" + "1 22  3\r\n10 2 0.5\r\n".repeat(4)).getBytes(UTF_8);
      case "e.mtx" ->
          ("%%MatrixMarket matrix coordinate real skew-symmetric\n99 99 12\n"
                  + "2 1 3\n30 4 -.5\n".repeat(6))
              .getBytes(UTF_8);
      case "e.jsonl" ->
          "{\"a\":1,\"b\":\"é\",\"c\":[[0.5],[null]],\"d\":{}}\n".repeat(5).getBytes(UTF_8);
      default -> NpyTablesTest.npy("<i4", true, "4, 3", LongStream.range(0, 12).toArray());
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"e.csv", "e.csv.gz", "e.txt", "e.mtx", "e.jsonl", "e.npy"})
  void damageGivesOnlyClearErrors(String name) throws IOException {
    Tables tables = new Tables(temp, 1000);
    byte[] sample = sample(name);
    assertThat(tables.read(tables.file(name, sample), FIELDS)).isNotEmpty();
    Random random = new Random(name.hashCode());
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        tables.scan(tables.file(name, damaged(sample, random)), FIELDS, round % 4 != 0);
      } catch (BadInputException e) {
        assertThat(e.getMessage()).as("round %d", round).contains(name).doesNotContain("Exception");
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  private static byte[] damaged(byte[] sample, Random random) {
    byte[] bytes = sample.clone();
    for (int edits = 1 + random.nextInt(4); edits > 0 && bytes.length > 0; edits--) {
      int at = random.nextInt(bytes.length);
      switch (random.nextInt(10)) {
        case 0 -> bytes = Arrays.copyOf(bytes, at);
        case 1 -> bytes[at] = (byte) random.nextInt(256);
        case 2 -> System.arraycopy(bytes, 0, bytes, at, random.nextInt(bytes.length - at));
        default -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
      }
    }
    return bytes;
  }
}
