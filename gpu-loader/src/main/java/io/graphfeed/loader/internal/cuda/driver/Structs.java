package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.DType;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Builds the one parameter of a kernel, whose fields are all 8 bytes wide. */
public final class Structs {
  private Structs() {}

  public static long[] fields(long... values) {
    return values;
  }

  public static long flag(boolean set) {
    return set ? 1 : 0;
  }

  public static long[] join(long[]... parts) {
    return Arrays.stream(parts).flatMapToLong(LongStream::of).toArray();
  }

  /** The {@code Indexes} of {@code common.cuh}. */
  public static long[] indexes(long address, DType dtype) {
    return fields(address, flag(dtype == DType.INT64));
  }

  /** The {@code Edges} of {@code edges.cuh}, from an address for each of the arrays' widths. */
  public static long[] edges(SamplingArrays.Edges arrays, long... addresses) {
    long[] widths = arrays.widths();
    return fields(
        addresses[0],
        flag(widths[0] == Long.BYTES),
        addresses[1],
        widths[1],
        addresses[2],
        addresses[3],
        addresses[4],
        flag(widths[4] == Long.BYTES));
  }
}
