package io.graphfeed.preprocess.internal.features.category;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.Fit;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.read.CategoryNames;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the categories of each column, and stops as soon as there are too many. */
public final class CategoryFit implements Fit {
  private static final long serialVersionUID = 1;

  public static final int MAX_CATEGORIES = 100_000;

  /** The most categories and the most text over all columns, and the error past either. */
  public record Limit(long chars, String where, String problem) implements Serializable {}

  private final List<Map<String, long[]>> columns;
  private final Limit limit;
  private int categories;
  private long chars;
  private int shortestRow = Integer.MAX_VALUE;
  private int longestRow = -1;

  /** With one column, all of a row's categories count towards it. */
  public CategoryFit(int columnCount, Limit limit) {
    this.columns = Stream.<Map<String, long[]>>generate(HashMap::new).limit(columnCount).toList();
    this.limit = limit;
  }

  @Override
  public void add(ValueColumn raw, int row) {
    if (row < 0 || raw.isAbsent(row)) {
      return;
    }
    int position = 0;
    int present = 0;
    for (CategoryTokens tokens = new CategoryTokens(raw, row); tokens.next(); position++) {
      String name = tokens.text();
      if (!name.isEmpty()) {
        count(columns.size() == 1 ? 0 : position, name, 1);
        present++;
      }
    }
    shortestRow = Math.min(shortestRow, present);
    longestRow = Math.max(longestRow, present);
  }

  private void count(int column, String name, long times) {
    long[] count = columns.get(column).computeIfAbsent(name, unused -> new long[1]);
    if (count[0] == 0) {
      chars += name.length();
      if (++categories > MAX_CATEGORIES || chars > limit.chars) {
        throw new BadInputException(limit.where, limit.problem);
      }
    }
    count[0] += times;
  }

  @Override
  public Fit merge(Fit fit) {
    CategoryFit other = (CategoryFit) fit;
    for (int i = 0; i < columns.size(); i++) {
      int column = i;
      other.columns.get(column).forEach((name, count) -> count(column, name, count[0]));
    }
    shortestRow = Math.min(shortestRow, other.shortestRow);
    longestRow = Math.max(longestRow, other.longestRow);
    return this;
  }

  public int longestRow() {
    return longestRow;
  }

  public Set<String> names(int column) {
    return counts(column).keySet();
  }

  /** Spellings of one category, such as True and true, count as the least of them. */
  private Map<String, long[]> counts(int column) {
    Map<String, String> names = new HashMap<>();
    Map<String, long[]> counts = new HashMap<>();
    new TreeMap<>(columns.get(column))
        .forEach(
            (spelling, count) -> {
              String name = names.computeIfAbsent(CategoryNames.key(spelling), key -> spelling);
              counts.computeIfAbsent(name, unused -> new long[1])[0] += count[0];
            });
    return counts;
  }

  /** Of several, the first in id order. */
  public String mostFrequent(int column) {
    Map<String, long[]> counts = counts(column);
    long most = counts.values().stream().max(Comparator.comparingLong(c -> c[0])).orElseThrow()[0];
    List<String> tied =
        counts.entrySet().stream()
            .filter(entry -> entry.getValue()[0] == most)
            .map(Map.Entry::getKey)
            .toList();
    return Vocabulary.inIdOrder(tied).get(0);
  }

  /** The number of categories that every row had, or {@link Codec#ANY_WIDTH}. */
  public int commonLength() {
    return shortestRow == longestRow ? longestRow : Codec.ANY_WIDTH;
  }
}
