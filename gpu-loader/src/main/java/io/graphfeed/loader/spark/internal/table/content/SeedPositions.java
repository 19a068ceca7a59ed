package io.graphfeed.loader.spark.internal.table.content;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.MappedArray;
import io.graphfeed.dataset.ScratchArray;
import io.graphfeed.dataset.internal.memory.Memory;
import java.util.List;

/** Where each node of a type first is among some sets of seeds. It is in a temporary file. */
final class SeedPositions implements AutoCloseable {
  static final long NONE = -1;

  // One more than each place, so that zero is none.
  private final ScratchArray places;

  SeedPositions(List<MappedArray> sets, long nodes) {
    places = ScratchArray.create(DType.INT64, nodes);
    for (int set = 0; set < sets.size(); set++) {
      MappedArray seeds = sets.get(set);
      for (long index = 0; index < seeds.length(); index++) {
        long row = seeds.getLong(index);
        if (row >= 0 && row < nodes && of(row) == NONE) {
          Memory.putLong(places.address(), row, index * sets.size() + set + 1);
        }
      }
    }
  }

  /** The row's index in its set, times the number of sets, plus that set's place. */
  long of(long row) {
    return Memory.getLong(places.address(), row) - 1;
  }

  @Override
  public void close() {
    places.close();
  }
}
