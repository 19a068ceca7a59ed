package io.graphfeed.loader.internal.cache;

import io.graphfeed.dataset.internal.util.Scope;
import java.util.List;
import java.util.stream.Stream;

/** The frequencies of each feature group's rows, which warm its caches. */
public final class RowCensus implements AutoCloseable {
  private final Scope scope = new Scope();
  private final List<RowFrequencies> groups;

  /** A group that has no cache needs no rows here. */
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
