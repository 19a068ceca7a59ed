package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.IdTable;
import org.jspecify.annotations.Nullable;

/**
 * Turns the ids at one end of a block's edges into the indexes that {@link EndpointIds} later maps
 * to rows.
 */
public final class EndpointIndex {
  private static final int GROUP = 512;
  private static final int ABSENT = -1;

  private final @Nullable IdList declared;

  // The ids of a group that are still being searched for, and the slot that each tries next.
  private final int[] searching = new int[GROUP];
  private final int[] slots = new int[GROUP];
  private IdTable own = new IdTable();

  // Written so that the loads that warm the cache are not optimised away.
  @SuppressWarnings("UnusedVariable")
  private long sink;

  public EndpointIndex(@Nullable IdDictionary dictionary) {
    declared = dictionary == null ? null : dictionary.load();
  }

  public int[] indexesOf(IdList batch) {
    if (declared == null) {
      return own.indexesOf(batch);
    }
    int[] indexes = new int[batch.size()];
    for (int first = 0; first < indexes.length; first += GROUP) {
      int count = Math.min(GROUP, indexes.length - first);
      for (int i = 0; i < count; i++) {
        searching[i] = first + i;
        slots[i] = IdDictionary.firstSlot(declared, batch, first + i);
      }
      while (count > 0) {
        sink = declared.warm(slots, count);
        count = probe(declared, batch, count, indexes);
      }
    }
    for (int i = 0; i < indexes.length; i++) {
      if (indexes[i] == ABSENT) {
        indexes[i] = declared.size() + own.indexOf(batch, i);
      }
    }
    return indexes;
  }

  /**
   * Tries one slot for each id, and returns how many must try another. How long a search takes
   * cannot be predicted, so all take their steps together.
   */
  private int probe(IdList table, IdList batch, int count, int[] indexes) {
    int left = 0;
    for (int i = 0; i < count; i++) {
      int id = searching[i];
      int slot = slots[i];
      if (table.isVacant(slot)) {
        indexes[id] = ABSENT;
      } else {
        indexes[id] = slot;
        searching[left] = id;
        slots[left] = IdDictionary.next(table, slot);
        left += 1 - batch.oneIfSame(id, table, slot);
      }
    }
    return left;
  }

  /** The ids that the dictionary lacks. */
  public IdList own() {
    return own.ids();
  }

  /** Ends the block. Null if it has no ids of its own. */
  public @Nullable IdBlock store(Workspace workspace) {
    IdList ids = own.ids();
    own = new IdTable();
    return ids.size() == 0 ? null : IdBlock.store(workspace, ids);
  }
}
