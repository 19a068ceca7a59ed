package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.List;

/** Maps each node of a type to its first position among a task's seeds, in a temporary file. */
final class SeedPositions implements AutoCloseable {
  static final long NONE = -1;

  // Each is stored plus one, so that the file's zeros mean NONE.
  private final ScratchArray positions;

  SeedPositions(List<MappedArray> sets, long nodes) {
    positions = ScratchArray.create(DType.INT64, nodes);
    for (int set = 0; set < sets.size(); set++) {
      MappedArray seeds = sets.get(set);
      for (long index = 0; index < seeds.length(); index++) {
        long row = seeds.getLong(index);
        if (row >= 0 && row < nodes && of(row) == NONE) {
          Memory.putLong(positions.address(), row, index * sets.size() + set + 1);
        }
      }
    }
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
