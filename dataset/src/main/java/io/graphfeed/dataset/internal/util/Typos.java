package io.graphfeed.dataset.internal.util;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Suggests what a misspelt name was meant to be. */
public final class Typos {
  private static final int COMPARED_CHARS = 64;

  private Typos() {}

  /** The end of a message, such as {@code ; did you mean 'src'?}, or nothing if none is valid. */
  public static String nearest(String wrong, Collection<String> valid) {
    return valid.stream()
        .min(Comparator.comparingInt(name -> distance(folded(wrong), folded(name))))
        .map(name -> "; did you mean '" + name + "'?")
        .orElse("");
  }

  private static String folded(String name) {
    return name.substring(0, Math.min(name.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
  }

  /** Edit distance in which a replacement costs two, so that shared letters decide. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < b.length(); j++) {
        int best = a.charAt(i) == b.charAt(j) ? diagonal : 1 + Math.min(row[j], row[j + 1]);
        diagonal = row[j + 1];
        row[j + 1] = best;
      }
    }
    return row[b.length()];
  }
}
