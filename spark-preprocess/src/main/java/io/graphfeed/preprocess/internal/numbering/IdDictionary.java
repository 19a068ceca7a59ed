package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.preprocess.internal.blocks.ExecutorCache;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A hash table of a node table's ids, if that is small enough for every executor to hold. An edge's
 * end that is found here is replaced by its slot, and so needs no shuffle to be numbered. It
 * changes no result.
 *
 * @param slots a hash table that holds the ids themselves, so that a look-up is one cache miss
 * @param slotOfRow for each row of the table's blocks, in order
 */
public record IdDictionary(SpillFile<IdList> slots, int size, SpillFile<LongList> slotOfRow)
    implements Serializable {

  // Two words, and half as many slots again that stay vacant.
  private static final int BYTES_PER_ID = 24;
  private static final int TASKS_OF_MEMORY = 6;

  IdList load() {
    return ExecutorCache.get(slots, IdList.class, slots::load);
  }

  static int firstSlot(IdList slots, IdList ids, int index) {
    return (int) ((Integer.toUnsignedLong(ids.hash(index)) * slots.size()) >>> Integer.SIZE);
  }

  static int next(IdList slots, int slot) {
    return slot + 1 == slots.size() ? 0 : slot + 1;
  }

  /** A dictionary for each of these types' blocks, for as many as fit together. */
  public static Map<String, IdDictionary> of(JobContext run, Map<String, List<IdBlock>> declared) {
    Workspace workspace = run.workspace();
    long room = TASKS_OF_MEMORY * workspace.taskBytes();
    Map<String, List<IdBlock>> fitting = new HashMap<>();
    for (Map.Entry<String, List<IdBlock>> type : declared.entrySet()) {
      long bytes =
          type.getValue().stream()
              .mapToLong(b -> (long) BYTES_PER_ID * b.size() + b.textBytes())
              .sum();
      if (bytes <= Math.min(room, 1 << 30)) {
        room -= bytes;
        fitting.put(type.getKey(), type.getValue());
      }
    }
    return run.mapValues(fitting, blocks -> join(blocks, workspace));
  }

  private static IdDictionary join(List<IdBlock> blocks, Workspace workspace) {
    int count = blocks.stream().mapToInt(IdBlock::size).sum();
    IdList slots = IdList.vacant(count + count / 2 + 1);
    LongList slotOfRow = new LongList(count);
    for (IdBlock block : blocks) {
      IdList ids = block.ids().load();
      for (int i = 0; i < ids.size(); i++) {
        int slot = firstSlot(slots, ids, i);
        while (!slots.isVacant(slot) && !ids.isSame(i, slots, slot)) {
          slot = next(slots, slot);
        }
        slots.set(slot, ids, i);
        slotOfRow.add(slot);
      }
    }
    return new IdDictionary(workspace.store(slots), slots.size(), workspace.store(slotOfRow));
  }

  /** The row in each slot, given those of the blocks that it was made from. */
  public NumberedIds numbered(Workspace workspace, List<NumberedIds> blocks) {
    return new NumberedIds(slots, size, workspace.store(rowsBySlot(blocks)), 0);
  }

  private LongList rowsBySlot(List<NumberedIds> blocks) {
    LongList places = slotOfRow.load();
    LongList bySlot = LongList.zeros(size);
    int done = 0;
    for (NumberedIds block : blocks) {
      LongList rows = block.rows();
      for (int i = 0; i < rows.size(); i++) {
        bySlot.set((int) places.get(done++), rows.get(i));
      }
    }
    return bySlot;
  }
}
