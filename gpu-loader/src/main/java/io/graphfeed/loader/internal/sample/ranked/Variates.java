package io.graphfeed.loader.internal.sample.ranked;

import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.loader.internal.sample.BatchKeys;

/**
 * Hashes ids to unsigned 32-bit random numbers, or variates. It uses LABOR's keys for a hop after
 * {@link #start}, and the key 0 before. {@code random.cuh} repeats it.
 *
 * <p>Every in-edge of the frontier needs one, so the hash is 32 bits wide and runs in plain loops
 * over arrays. The JIT vectorises those, which makes them several times as fast as {@link Hash}.
 */
final class Variates {
  private final int[] second;
  private long key;
  private long nextKey;
  private int cosine;
  private int sine;

  Variates(int maxCount) {
    second = new int[maxCount];
  }

  void start(BatchKeys keys, int layer) {
    key = Hash.at(Hash.at(keys.periodKey, layer), 0);
    nextKey = Hash.at(Hash.at(keys.nextPeriodKey, layer), 0);
    cosine = keys.cosine;
    sine = keys.sine;
  }

  /** Computes the variates of the ids with these low and high halves. */
  void compute(int[] lows, int[] highs, int count, int[] out) {
    compute(key, nextKey, lows, highs, count, out);
  }

  /** Computes them for one round with replacement. */
  void computeRound(int round, int[] lows, int[] highs, int count, int[] out) {
    compute(Hash.at(key, round), Hash.at(nextKey, round), lows, highs, count, out);
  }

  boolean blends() {
    return sine != 0;
  }

  private void compute(long key, long nextKey, int[] lows, int[] highs, int count, int[] out) {
    uniform(key, lows, highs, count, out);
    if (sine != 0) {
      uniform(nextKey, lows, highs, count, second);
      blend(out, cosine, second, sine, count);
    }
  }

  /** The value that about {@code share / 2^32} of all variates are under. */
  long quantile(long share) {
    return sine == 0
        ? share
        : Integer.toUnsignedLong(Gaussian.blend((int) share, Gaussian.ONE, 0, 0));
  }

  // Two loops, because the JIT does not vectorise a long one.
  private static void uniform(long key, int[] lows, int[] highs, int count, int[] out) {
    int keyLow = (int) key;
    int keyHigh = (int) (key >>> 32);
    for (int i = 0; i < count; i++) {
      out[i] = mix(lows[i] ^ keyLow);
    }
    for (int i = 0; i < count; i++) {
      out[i] = mix(out[i] + highs[i] + keyHigh);
    }
  }

  // MurmurHash3's finaliser.
  private static int mix(int value) {
    int x = (value ^ (value >>> 16)) * 0x85EBCA6B;
    x = (x ^ (x >>> 13)) * 0xC2B2AE35;
    return x ^ (x >>> 16);
  }

  private static void blend(int[] first, long cosine, int[] second, long sine, int count) {
    for (int i = 0; i < count; i++) {
      first[i] = Gaussian.blend(first[i], cosine, second[i], sine);
    }
  }
}
