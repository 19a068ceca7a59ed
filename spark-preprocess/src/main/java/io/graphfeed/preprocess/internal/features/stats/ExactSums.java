package io.graphfeed.preprocess.internal.features.stats;

import java.io.Serializable;
import java.math.BigInteger;

/**
 * Keeps an exact sum for each column, so that the order of additions cannot change it. Each is a
 * wide integer in base 2^32 whose digits are held in longs, so an addition seldom has to carry.
 */
final class ExactSums implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long DIGIT = 0xFFFF_FFFFL;
  private static final int ADDITIONS_PER_CARRY = 1 << 30;

  private final int digitsPerSum;
  private final long[] digits;
  private int additions;

  /** Sums of terms below 2^bits. */
  ExactSums(int columns, int bits) {
    digitsPerSum = bits / 32 + 4;
    digits = new long[Math.multiplyExact(columns, digitsPerSum)];
  }

  /** Adds sign * magnitude * 2^shift, where the magnitude is not negative. */
  void add(int column, long sign, long magnitude, int shift) {
    int at = column * digitsPerSum + (shift >>> 5);
    long upper = magnitude >>> (32 - (shift & 31));
    digits[at] += sign * ((magnitude << (shift & 31)) & DIGIT);
    digits[at + 1] += sign * (upper & DIGIT);
    digits[at + 2] += sign * (upper >>> 32);
    if (++additions == ADDITIONS_PER_CARRY) {
      carry();
    }
  }

  void merge(ExactSums other) {
    carry();
    for (int i = 0; i < digits.length; i++) {
      digits[i] += other.digits[i];
    }
    carry();
  }

  private void carry() {
    for (int first = 0; first < digits.length; first += digitsPerSum) {
      for (int i = first; i < first + digitsPerSum - 1; i++) {
        digits[i + 1] += digits[i] >> 32;
        digits[i] &= DIGIT;
      }
    }
    additions = 0;
  }

  BigInteger sum(int column) {
    BigInteger sum = BigInteger.ZERO;
    for (int i = digitsPerSum - 1; i >= 0; i--) {
      sum = sum.shiftLeft(32).add(BigInteger.valueOf(digits[column * digitsPerSum + i]));
    }
    return sum;
  }
}
