package io.graphfeed.preprocess.internal.features.codec;

import static io.graphfeed.preprocess.Transform.impute;
import static io.graphfeed.preprocess.Transform.multiHot;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.feature;
import static io.graphfeed.preprocess.internal.features.codec.Encoded.read;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.NULL_ARRAY;
import static io.graphfeed.preprocess.internal.features.codec.MemoryRows.list;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainValuesTest {
  @TempDir Path folder;

  private static void assertRefused(Codec codec, Object row, String message) {
    assertThatThrownBy(() -> read(codec, row))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("row 0")
        .hasMessageContaining(message);
  }

  private static Codec as(DType dtype) {
    return Codecs.feature(feature().dtype(dtype));
  }

  @Test
  void storesColumnsAndArraysSideBySide() {
    float oddNaN = Float.intBitsToFloat(0xFFC01234);
    Encoded x =
        read(feature(), list(1, new float[] {2.5f, oddNaN}), list(-4.0, new float[] {5, 6}));
    assertThat(x.values(folder, 1, -1, 0)).containsExactly(-4, 5, 6, 0, 0, 0, 1, 2.5, NaN);
    assertThat(x.bytes(folder).getInt(8)).isEqualTo(0x7FC00000);
  }

  @ParameterizedTest
  @CsvSource({
    "BOOL, 0, 1",
    "UINT8, 0, 255",
    "INT8, -128, 127",
    "INT16, -32768, 32767",
    "INT32, -2147483648, 2147483647"
  })
  void integerTypesHoldTheirRangeAndNoMore(DType dtype, long least, long most) {
    assertThat(read(as(dtype), least, (double) most).values(folder))
        .containsExactly((double) least, (double) most);
    assertRefused(as(dtype), least - 1, "does not fit " + dtype);
    assertRefused(as(dtype), most + 1, "does not fit " + dtype);
    assertRefused(as(dtype), new float[] {0.5f}, "0.5 is not a");
  }

  @Test
  void onlyAChosenTypeMayRound() {
    assertRefused(Codecs.feature(feature()), 16_777_217, "would be rounded as float32");
    assertThat(read(as(DType.FLOAT32), 16_777_217).values(folder)).containsExactly(16_777_216);
    assertThat(read(as(DType.INT64), Long.MAX_VALUE).bytes(folder).getLong())
        .isEqualTo(Long.MAX_VALUE);
    assertThat(read(as(DType.FLOAT16), 65_519, POSITIVE_INFINITY).values(folder))
        .containsExactly(0x7BFF, 0x7C00);
    float[][] arrays = {{1, -2}, {0.5f, Float.NEGATIVE_INFINITY}, {Float.NaN, 65_519}};
    assertThat(read(as(DType.FLOAT16), (Object[]) arrays).values(folder))
        .containsExactly(0x3C00, 0xC000, 0x3800, 0xFC00, 0x7E00, 0x7BFF);
    assertRefused(as(DType.FLOAT16), 65_520, "does not fit float16");
    assertThat(read(as(DType.BFLOAT16), 1, -259).values(folder)).containsExactly(0x3F80, 0xC382);
    assertRefused(as(DType.BFLOAT16), new float[] {Float.MAX_VALUE}, "does not fit bfloat16");
    assertRefused(as(DType.FLOAT32), 1e300, "does not fit float32");
  }

  @Test
  void refusesMissingValuesAndWrongWidths() {
    assertRefused(as(DType.FLOAT32), list(1, null), "is missing");
    assertRefused(as(DType.FLOAT32), NULL_ARRAY, "is missing");
    assertRefused(Codecs.feature(feature().width(3)), list(1, 2), "2 values here, but its width");
    assertThat(read(feature().width(3)).codec().rowShape()).containsExactly(3);
    assertThatThrownBy(() -> read(feature()).codec().rowShape()).hasMessageContaining("a width");
  }

  @Test
  void ordersRowsByValue() {
    for (DType dtype : DType.values()) {
      if (dtype.isFloatingPoint()) {
        assertAscending(read(as(dtype), NEGATIVE_INFINITY, -2, -1, -0.0, 0.0, 1, 256, NaN));
      }
    }
    assertAscending(read(as(DType.UINT8), list(0, 200), list(1, 0), list(1, 1), list(200, 0)));
    assertAscending(read(as(DType.INT32), -300, -1, 1, 256));
    assertAscending(read(feature(impute(0)), -1, 2, 10, NULL_ARRAY));
    assertAscending(read(feature(multiHot("|")), null, "2", "2|a", "10", "B", "a"));
  }

  private static void assertAscending(Encoded x) {
    for (int i = 0; i < x.raw().size(); i++) {
      for (int j = 0; j < x.raw().size(); j++) {
        assertThat(Integer.signum(x.codec().compare(x.raw(), i, x.raw(), j)))
            .isEqualTo(Integer.signum(i - j));
      }
    }
  }

  @Test
  void weightsAreFiniteAndNotNegative() {
    Codec weight = Codecs.weight("w");
    Encoded x = read(weight, 0.5, -0.0, 16_777_217);
    assertThat(x.values(folder)).containsExactly(0.5, 0.0, 16_777_216);
    assertThat(Codecs.weightOf(x.raw(), 2)).isEqualTo(16_777_216f);
    Stream.of(-1.0, NaN, POSITIVE_INFINITY).forEach(w -> assertRefused(weight, w, "not a weight"));
    Stream.of(1e300, 1e-300).forEach(w -> assertRefused(weight, w, "does not fit float32"));
    assertRefused(weight, null, "is missing");
    assertRefused(weight, list(1, 2), "one number, not 2");
  }

  @Test
  void aColumnDropsTheRowThatFailed() {
    ValueColumn column = new ValueColumn();
    Codec.Reader reader = as(DType.INT8).reader();
    MemoryRows rows = new MemoryRows(list(list(1, 2), list(3, 999), list(5, 6)));
    while (rows.next()) {
      int before = column.size();
      try {
        reader.read(rows, 0, column);
      } catch (BadInputException e) {
        column.truncate(before);
      }
    }
    column.add(new byte[] {7});
    ValueColumn chosen = Encoded.shipped(column).select(new int[] {1, -1, 2, 0});
    assertThat(IntStream.range(0, chosen.size()).mapToObj(chosen::raw))
        .containsExactly(new byte[] {5, 6}, new byte[0], new byte[] {7}, new byte[] {1, 2});
    assertThat(chosen.byteCount()).isEqualTo(5);
  }
}
