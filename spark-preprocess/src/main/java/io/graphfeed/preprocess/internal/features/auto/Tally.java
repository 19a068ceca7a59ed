package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.preprocess.internal.features.category.Vocabulary;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts names exactly, and gives up when there are too many or one is too long. Whether it does so
 * depends on the set of names alone, and not on their order.
 */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;
  static final int LONGEST = 128;

  private final int limit;
  private Map<String, long[]> counts = new HashMap<>();
  private boolean overflowed;

  Tally(int limit) {
    this.limit = limit;
  }

  void add(String name) {
    add(CategoryNames.key(name), 1);
  }

  private void add(String name, long times) {
    if (!overflowed) {
      counts.computeIfAbsent(name, unused -> new long[1])[0] += times;
      if (counts.size() > limit || name.length() > LONGEST) {
        giveUp();
      }
    }
  }

  void giveUp() {
    overflowed = true;
    counts = Map.of();
  }

  void merge(Tally other) {
    if (other.overflowed) {
      giveUp();
    }
    other.counts.forEach((name, count) -> add(name, count[0]));
  }

  boolean overflowed() {
    return overflowed;
  }

  int limit() {
    return limit;
  }

  int distinct() {
    return counts.size();
  }

  long total() {
    return counts.values().stream().mapToLong(count -> count[0]).sum();
  }

  long total(List<String> names) {
    return names.stream().mapToLong(this::count).sum();
  }

  private long count(String name) {
    return counts.getOrDefault(name, new long[1])[0];
  }

  /** The most frequent names that are not rare, in id order. Rare is under 5, or less if few. */
  List<String> frequent(int most) {
    long least = Math.max(2, Math.min(5, total() / 100));
    return Vocabulary.inIdOrder(
        Vocabulary.inIdOrder(counts.keySet()).stream()
            .filter(name -> count(name) >= least)
            .sorted(Comparator.comparingLong(name -> -count(name)))
            .limit(most)
            .toList());
  }
}
