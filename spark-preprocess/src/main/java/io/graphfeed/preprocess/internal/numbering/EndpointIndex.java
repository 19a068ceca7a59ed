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
  private static final int GROUP = 256;

  private final @Nullable IdList declared;
  private final int[] firstSlots = new int[GROUP];
  private final int[] laterSlots = new int[GROUP];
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
        firstSlots[i] = IdDictionary.firstSlot(declared, batch, first + i);
        // A search often runs on into the next cache line.
        laterSlots[i] = Math.min(firstSlots[i] + 3, declared.size() - 1);
      }
      sink = declared.warm(firstSlots, count) + declared.warm(laterSlots, count);
      for (int i = 0; i < count; i++) {
        int slot = IdDictionary.find(declared, firstSlots[i], batch, first + i);
        indexes[first + i] =
            slot == IdDictionary.ABSENT ? declared.size() + own.indexOf(batch, first + i) : slot;
      }
    }
    return indexes;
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
