package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.List;

/** Maps each node of a type to the position of its latest seed in a task, in a temporary file. */
final class SeedPositions implements AutoCloseable {
  static final long NONE = -1;

  // Each is stored plus one, so that the file's zeros mean NONE.
  private final ScratchArray positions;

  /** With no {@code times}, one for each set, the first seed counts. */
  SeedPositions(List<MappedArray> sets, List<MappedArray> times, long nodes) {
    positions = ScratchArray.create(DType.INT64, nodes);
    for (int set = 0; set < sets.size(); set++) {
      MappedArray seeds = sets.get(set);
      for (long index = 0; index < seeds.length(); index++) {
        long row = seeds.getLong(index);
        if (row >= 0 && row < nodes && (of(row) == NONE || isLater(times, set, index, of(row)))) {
          Memory.putLong(positions.address(), row, index * sets.size() + set + 1);
        }
      }
    }
  }

  private static boolean isLater(List<MappedArray> times, int set, long index, long other) {
    return !times.isEmpty()
        && times.get(set).getLong(index)
            > times.get((int) (other % times.size())).getLong(other / times.size());
  }

  /** The row's index in its set, times the number of sets, plus that set's index. */
  long of(long row) {
    return Memory.getLong(positions.address(), row) - 1;
  }

  @Override
  public void close() {
    positions.close();
  }
}
