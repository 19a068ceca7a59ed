package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.dataset.internal.util.Hash;

/**
 * Hashes a text's words, and their groups of three characters, into a vector of length 1. Part of
 * the format: a reused dataset must get the same values.
 */
final class TextHash {
  private static final int EDGE = ' ';

  private TextHash() {}

  /** The places from {@code at} must hold zeros. */
  static void put(String text, float[] out, int at, int width) {
    long word = 0;
    // The last three characters, in 21 bits each. A word has a space on both sides.
    long window = EDGE;
    int letters = 0;
    for (int i = 0; i <= text.length(); ) {
      int c = i < text.length() ? text.codePointAt(i) : EDGE;
      i += Character.charCount(c);
      c = isInWord(c) ? Character.toLowerCase(c) : EDGE;
      if (c == EDGE && letters == 0) {
        continue;
      }
      window = (window << 21 | c) & Long.MAX_VALUE;
      if (letters++ > 0) {
        add(Hash.at(1, window), out, at, width);
      }
      if (c == EDGE) {
        add(word, out, at, width);
        word = 0;
        window = EDGE;
        letters = 0;
      } else {
        word = Hash.at(word, c);
      }
    }
    double squares = 0;
    for (int i = at; i < at + width; i++) {
      squares += (double) out[i] * out[i];
    }
    for (int i = at; i < at + width && squares > 0; i++) {
      out[i] = (float) (out[i] / Math.sqrt(squares));
    }
  }

  // Beyond ASCII all but spaces count, which keeps accents and emoji in any version of Unicode.
  private static boolean isInWord(int c) {
    return c > 127 ? !Character.isSpaceChar(c) : Character.isLetterOrDigit(c);
  }

  // With random signs, collisions cancel out on average.
  private static void add(long hash, float[] out, int at, int width) {
    out[at + (int) ((hash >>> 1) % width)] += (hash & 1) == 0 ? 1 : -1;
  }
}
