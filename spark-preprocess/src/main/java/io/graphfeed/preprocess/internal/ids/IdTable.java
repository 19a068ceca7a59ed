package io.graphfeed.preprocess.internal.ids;

/** Gives each distinct id an index, in order of arrival. */
public final class IdTable {
  private static final int GROUP = 256;

  private final int[] candidates = new int[GROUP];
  private final IdList ids = new IdList();
  private final IdList single = new IdList();
  // Half of the id's hash, then its index plus one; zero is empty.
  private long[] cells = new long[16];

  // Written so that the loads in warm() are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  /** The index of each id. In a large table it is faster than asking for one at a time. */
  public int[] indexesOf(IdList batch) {
    int[] result = new int[batch.size()];
    for (int first = 0; first < result.length; first += GROUP) {
      int end = Math.min(result.length, first + GROUP);
      for (int i = first; i < end; i++) {
        result[i] = batch.hash(i);
      }
      warm(result, first, end);
      for (int i = first; i < end; i++) {
        result[i] = indexOf(batch, i, result[i]);
      }
    }
    return result;
  }

  // A look-up is two or three dependent cache misses. Taken level by level for a group, they
  // overlap.
  private void warm(int[] hashes, int first, int end) {
    int mask = cells.length - 1;
    for (int i = first; i < end; i++) {
      long entry = cells[hashes[i] & mask];
      long next = cells[(hashes[i] + 1) & mask];
      // Without a branch, whose misprediction would wait for the load.
      long mismatch = -Integer.toUnsignedLong((int) (entry >>> 32) ^ hashes[i]) >> 63;
      int found = (int) ((entry & ~mismatch) | (next & mismatch));
      candidates[i - first] = found + (-found >> 31);
    }
    sink = ids.warm(candidates, end - first);
  }

  public int indexOf(Id id) {
    single.clear();
    single.add(id);
    return indexOf(single, 0, single.hash(0));
  }

  private int indexOf(IdList batch, int at, int hash) {
    int mask = cells.length - 1;
    int cell = hash & mask;
    for (; cells[cell] != 0; cell = (cell + 1) & mask) {
      int index = (int) cells[cell] - 1;
      if ((int) (cells[cell] >>> 32) == hash && ids.isSame(index, batch, at)) {
        return index;
      }
    }
    ids.add(batch, at);
    cells[cell] = ((long) hash << 32) | ids.size();
    if (ids.size() > cells.length / 2) {
      grow();
    }
    return ids.size() - 1;
  }

  private void grow() {
    long[] old = cells;
    cells = new long[2 * old.length];
    int mask = cells.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int cell = (int) (entry >>> 32) & mask;
        while (cells[cell] != 0) {
          cell = (cell + 1) & mask;
        }
        cells[cell] = entry;
      }
    }
  }

  public IdList ids() {
    return ids;
  }

  public int size() {
    return ids.size();
  }
}
