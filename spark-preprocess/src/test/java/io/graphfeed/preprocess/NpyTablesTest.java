package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.ENDS;
import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NpyTablesTest {
  @TempDir Path temp;
  private Tables tables;

  @BeforeEach
  void useSmallTasks() {
    tables = new Tables(temp, 10);
  }

  /** {@code elements} are bit patterns, in the order of the file. */
  static byte[] npy(String descr, boolean fortran, String shape, long... elements) {
    String header =
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"
            .formatted(descr, fortran ? "True" : "False", shape);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(
        ("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header).getBytes(ISO_8859_1));
    for (long element : elements) {
      for (int i = 0; i < descr.charAt(2) - '0'; i++) {
        out.write((int) (element >> (8 * i)));
      }
    }
    return out.toByteArray();
  }

  @Test
  void anEdgeListLiesEitherWayInEitherOrder() throws IOException {
    long[] paired = LongStream.range(0, 24).toArray();
    long[] apart = LongStream.range(0, 24).map(i -> i < 12 ? 2 * i : 2 * (i - 12) + 1).toArray();
    List<String> edges = IntStream.range(0, 12).mapToObj(i -> 2 * i + "/" + (2 * i + 1)).toList();
    for (byte[] file :
        List.of(
            npy("<i8", false, "12, 2", paired),
            npy("<i4", true, "12, 2", apart),
            npy("<i2", false, "2, 12", apart),
            npy("|u1", true, "2, 12", paired))) {
      assertThat(tables.read(tables.file("e", file), ENDS)).isEqualTo(edges);
    }
    TableSource square = tables.file("s.npy", npy("<i8", false, "2, 2", 1, 2, 3, 4));
    assertThat(tables.read(square, ENDS)).containsExactly("1/3", "2/4");
    assertThat(tables.read(square, Field.id("row"), numbers("values")))
        .containsExactly("0/1/2", "1/3/4");
    assertThat(tables.read(tables.file("n.npy", npy("<i8", false, "2, 0")), ENDS)).isEmpty();
  }

  @Test
  void readsHalfFloats() throws IOException {
    TableSource source =
        tables.file("h.npy", npy("<f2", true, "2, 3", 0x3C00, 0xC100, 1, 0x7BFF, 0xFC00, 0x7E00));
    assertThat(tables.read(source, numbers("values")))
        .containsExactly("[1.0, " + 0x1p-24f + ", -Infinity]", "[-2.5, 65504.0, NaN]");
    assertBad(
        () -> tables.read(source, Field.id("0")), "h.npy, row 1, column 0", "'-2.5'", "'row'");
  }

  @Test
  void aFolderIsOneTable() throws IOException {
    Path folder = Files.createDirectory(temp.resolve("in"));
    Files.write(folder.resolve("src.npy"), npy("<i8", false, "2,", 5, 16_777_217));
    Files.write(folder.resolve("dst.npy"), npy("|i1", false, "2,", -1, 3));
    Files.write(folder.resolve("x.npy"), npy("|b1", false, "2, 2", 1, 0, 0, 1));
    TableSource source = tables.at(folder);
    assertThat(tables.read(source, Field.id("src"), Field.id("dst"), numbers("x", "row")))
        .containsExactly("5/-1/1/0/0", "16777217/3/0/1/1");
    assertBad(() -> source.select(ENDS), "no order");
    assertBad(() -> source.select(List.of(Field.id("x"))), "x.npy", "one value");
    assertBad(() -> source.select(List.of(Field.id("dest"))), "did you mean 'dst'");
    Files.write(folder.resolve("y.npy"), npy("<i8", false, "1,", 1));
    assertBad(() -> tables.at(folder), "y.npy", "2 rows");
  }

  @Test
  void aShapeThatTheFileCannotHoldIsRefusedAtOnce() {
    assertBad(() -> tables.file("c.npy", npy("<i8", false, "9999999999, 2", 1)), "cut short");
    assertBad(
        () ->
            tables.read(
                tables.file("z.npy", npy("<i8", false, "99999999999999, 0")), Field.id("row")),
        "at least one value");
  }
}
