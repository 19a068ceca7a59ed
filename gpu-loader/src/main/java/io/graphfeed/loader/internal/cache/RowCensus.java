package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.util.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * The {@link RowFrequencies} of every feature group, counted in batches sampled before training.
 */
public final class RowCensus implements AutoCloseable {
  private final Scope scope = new Scope();
  private final List<RowFrequencies> groups;

  /** Takes the number of rows in each group, or 0 for a group that has no cache. */
  public RowCensus(List<Long> rowCounts) {
    this(rowCounts.stream().map(RowFrequencies::new));
  }

  private RowCensus(Stream<RowFrequencies> made) {
    groups = scope.orClose(() -> made.map(scope::own).toList());
  }

  public RowCensus copy() {
    return new RowCensus(groups.stream().map(RowFrequencies::copy));
  }

  public RowFrequencies of(int group) {
    return groups.get(group);
  }

  @Override
  public void close() {
    scope.close();
  }
}
