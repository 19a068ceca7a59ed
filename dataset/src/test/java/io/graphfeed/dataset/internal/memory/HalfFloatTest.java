package io.graphfeed.dataset.internal.memory;

import static java.lang.Double.NEGATIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HalfFloatTest {
  private static double valueOf(int bits, int fractionBits) {
    int exponent = bits >> fractionBits;
    int significand = (bits & ((1 << fractionBits) - 1)) + (exponent > 0 ? 1 << fractionBits : 0);
    int bias = (1 << (14 - fractionBits)) - 1;
    return Math.scalb((double) significand, Math.max(1, exponent) - bias - fractionBits);
  }

  // The doubles next to a tie are the ones that rounding through float32 would get wrong.
  @ParameterizedTest
  @CsvSource({"FLOAT16, 10, 0x7C00, 0x7E00", "BFLOAT16, 7, 0x7F80, 0x7FC0"})
  void roundsEveryValueAndTieOnce(HalfFloat format, int fractionBits, int infinity, int nan) {
    for (int bits = 0; bits < infinity; bits++) {
      double value = valueOf(bits, fractionBits);
      double tie = (value + valueOf(bits + 1, fractionBits)) / 2;
      assertThat(
              DoubleStream.of(value, -value, Math.nextDown(tie), tie, Math.nextUp(tie))
                  .mapToInt(format::round)
                  .toArray())
          .isEqualTo(new int[] {bits, bits | 0x8000, bits, bits + bits % 2, bits + 1});
      float near = (float) tie;
      float[] floats = {
        (float) value, (float) -value, Math.nextDown(near), near, Math.nextUp(near)
      };
      assertThat(IntStream.range(0, 5).map(i -> format.roundFloat(floats[i])).toArray())
          .isEqualTo(new int[] {bits, bits | 0x8000, bits, bits + bits % 2, bits + 1});
    }
    assertThat(format.round(Double.MAX_VALUE)).isEqualTo(infinity);
    assertThat(format.round(NEGATIVE_INFINITY)).isEqualTo(infinity | 0x8000);
    assertThat(format.round(Double.MIN_VALUE)).isZero();
    assertThat(format.roundFloat(Float.NEGATIVE_INFINITY)).isEqualTo(infinity | 0x8000);
    assertThat(format.roundFloat(Float.intBitsToFloat(-1))).isEqualTo(nan);
    assertThat(format.round(Double.longBitsToDouble(-1))).isEqualTo(nan);
  }

  // The checksums are of NumPy 1.26's astype('<f2') and PyTorch 2.3's to(torch.bfloat16).
  @ParameterizedTest
  @CsvSource({"FLOAT16, 1810007449", "BFLOAT16, 2993139048"})
  void agreesWithNumPyAndTorch(HalfFloat format, long checksum) {
    CRC32 crc = new CRC32();
    for (int high = 0; high < 1 << 20; high++) {
      for (int low : new int[] {0, 1, 0xFFF}) {
        float value = Float.intBitsToFloat((high << 12) | low);
        if (!Float.isNaN(value)) {
          crc.update(format.round(value));
          crc.update(format.round(value) >> 8);
        }
      }
    }
    assertThat(crc.getValue()).isEqualTo(checksum);
  }
}
