package io.graphfeed.dataset.internal.util;

/**
 * The counter-based hash behind splits, shuffles and draws. Stored splits and every batch depend on
 * its exact bits, and {@code random.cuh} repeats it for CUDA.
 */
public final class Hash {
  private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

  private Hash() {}

  /** Output number {@code counter} of the SplitMix64 stream that starts at {@code key}. */
  public static long at(long key, long counter) {
    long x = key + (counter + 1) * GOLDEN_GAMMA;
    x = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
    x = (x ^ (x >>> 27)) * 0x94D049BB133111EBL;
    return x ^ (x >>> 31);
  }

  /** Scales a hash to {@code [0, bound)}, for a bound below 2^62. */
  public static long below(long hash, long bound) {
    return Math.multiplyHigh(hash >>> 1, bound << 1);
  }

  /** Scales a hash to {@code [0, 1)}. */
  public static double unit(long hash) {
    return (hash >>> 11) * 0x1p-53;
  }
}
