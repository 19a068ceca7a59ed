package io.graphfeed.preprocess.internal.ids;

/** A hash table that gives each distinct id an index, in order of arrival. */
public final class IdTable {

  private static final int GROUP = 256;

  private final int[] candidates = new int[GROUP];
  private final IdList ids = new IdList();
  private final IdList single = new IdList();
  // The bits that choose a cell hold the id's index plus one, and the others are those of its hash.
  // Zero is empty.
  private int[] cells = new int[16];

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

  // Prefetches a group's cells and then its ids, so that the cache misses of its look-ups overlap.
  private void warm(int[] hashes, int first, int end) {
    int mask = cells.length - 1;
    int count = end - first;
    for (int i = 0; i < count; i++) {
      candidates[i] = cells[hashes[first + i] & mask];
    }
    for (int i = 0; i < count; i++) {
      int hash = hashes[first + i];
      // The first cell if its hash bits match, and otherwise the next. A branch would mispredict.
      int differs = allOnesIfPositive(((candidates[i] ^ hash) & ~mask) >>> 1);
      int found = ((candidates[i] & ~differs) | (cells[(hash + 1) & mask] & differs)) & mask;
      // A cell holds the index plus one, and an empty one leads to index 0.
      candidates[i] = found + allOnesIfPositive(found);
    }
    sink = ids.warm(candidates, count);
  }

  private static int allOnesIfPositive(int notNegative) {
    return -notNegative >> 31;
  }

  public int indexOf(Id id) {
    single.clear();
    single.add(id);
    return indexOf(single, 0);
  }

  public int indexOf(IdList batch, int at) {
    return indexOf(batch, at, batch.hash(at));
  }

  private int indexOf(IdList batch, int at, int hash) {
    int mask = cells.length - 1;
    int cell = hash & mask;
    for (; cells[cell] != 0; cell = (cell + 1) & mask) {
      int index = (cells[cell] & mask) - 1;
      if (((cells[cell] ^ hash) & ~mask) == 0 && ids.isSame(index, batch, at)) {
        return index;
      }
    }

    ids.add(batch, at);
    cells[cell] = (hash & ~mask) | ids.size();
    if (ids.size() > cells.length / 2) {
      grow();
    }
    return ids.size() - 1;
  }

  private void grow() {
    cells = new int[4 * cells.length];
    int mask = cells.length - 1;
    for (int index = 0; index < ids.size(); index++) {
      int hash = ids.hash(index);
      int cell = hash & mask;
      while (cells[cell] != 0) {
        cell = (cell + 1) & mask;
      }
      cells[cell] = (hash & ~mask) | (index + 1);
    }
  }

  public IdList ids() {
    return ids;
  }

  public int size() {
    return ids.size();
  }
}
