package io.graphfeed.dataset.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.DType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class NpyHeaderTest {
  @Property(tries = 100, seed = "1")
  void roundTrips(
      @ForAll DType dtype,
      @ForAll @Size(min = 1, max = 3) List<@LongRange(max = 100_000) Long> sizes)
      throws IOException {
    long[] shape = sizes.stream().mapToLong(Long::longValue).toArray();
    NpyHeader read =
        NpyHeader.read(new ByteArrayInputStream(NpyHeader.padded(dtype, shape).encode()));
    // Only the manifest tells bfloat16 from int16.
    assertThat(read.dtype()).isEqualTo(dtype == DType.BFLOAT16 ? DType.INT16 : dtype);
    assertThat(read.shape()).isEqualTo(shape);
    assertThat(read.dataOffset()).isEqualTo(4096);
  }

  @Property(tries = 1000, seed = "1")
  void aDamagedHeaderIsRefusedOrSane(
      @ForAll @IntRange(max = 80) int at, @ForAll byte value, @ForAll boolean cut)
      throws IOException {
    byte[] bytes = NpyHeader.padded(DType.FLOAT32, 2708, 1433).encode();
    bytes[at] = value;
    try {
      NpyHeader read =
          NpyHeader.read(new ByteArrayInputStream(cut ? Arrays.copyOf(bytes, at) : bytes));
      assertThat(cut).isFalse();
      assertThat(read.dataBytes()).isNotNegative();
    } catch (NpyHeader.Invalid e) {
      assertThat(e).hasMessageMatching("(?s).*(\\.npy|dtype|shape).*");
    }
  }
}
