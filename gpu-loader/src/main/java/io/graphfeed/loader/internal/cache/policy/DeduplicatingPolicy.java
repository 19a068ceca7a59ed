package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.DistinctRows;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.function.LongToIntFunction;

/** Shows a policy each row of a batch once, and passes its answer on to the row's repeats. */
final class DeduplicatingPolicy implements EvictionPolicy {
  private final DistinctRows distinct = new DistinctRows();
  private final EvictionPolicy policy;

  DeduplicatingPolicy(EvictionPolicy policy) {
    this.policy = policy;
  }

  @Override
  public void foresee(Foresight sight, RowList marks) {
    policy.foresee(sight, marks);
  }

  @Override
  public RowList rowsAhead() {
    return policy.rowsAhead();
  }

  @Override
  public int foundAhead() {
    return policy.foundAhead();
  }

  @Override
  public void expect(LongToIntFunction frequencies) {
    policy.expect(frequencies);
  }

  @Override
  public int access(RowList rows, long found, long kept) {
    int misses = policy.access(distinct.of(rows), found, kept);
    return rows.distinct ? misses : copyToRepeats(rows.count(), found, kept);
  }

  // Works backwards in place, since a row's index among the distinct rows is never above its own.
  private int copyToRepeats(int count, long found, long kept) {
    int misses = 0;
    for (int i = count - 1; i >= 0; i--) {
      int index = distinct.indexOf(i);
      int slot = Memory.getInt(found, index < 0 ? ~index : index);
      Memory.putInt(found, i, slot);
      Memory.putInt(kept, i, index < 0 ? NONE : Memory.getInt(kept, index));
      misses += slot == NONE ? 1 : 0;
    }
    return misses;
  }

  @Override
  public void close() {
    policy.close();
    distinct.close();
  }
}
