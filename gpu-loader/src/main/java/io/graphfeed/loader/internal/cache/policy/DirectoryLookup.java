package io.graphfeed.loader.internal.cache.policy;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thread's lookup of a batch in a {@link CacheDirectory}. It is prepared with no lock, and then
 * run in each partition. The caller keeps all batches in one order in every partition.
 */
public final class DirectoryLookup implements AutoCloseable {
  private final CacheDirectory directory;
  private final Scope scope = new Scope();
  private final PartitionedRows wanted;
  private final PartitionedRows marks;
  private final HostBuffer answers = scope.own(new HostBuffer(0));
  private final RowCopyList ahead = scope.own(new RowCopyList());
  private Foresight sight = new Foresight();
  private int markedBatches;
  private int foundAhead;
  private boolean distinct;
  private long found;
  private long kept;

  public DirectoryLookup(CacheDirectory directory) {
    this.directory = directory;
    wanted = scope.own(new PartitionedRows(directory.partitions));
    marks = scope.own(new PartitionedRows(directory.partitions));
  }

  public int partitions() {
    return directory.partitions();
  }

  /**
   * Sorts the batches that are new in the window. Call it before {@link #prepare}.
   *
   * @param absorbed the batch's rows if a GPU cache has answered for some, and otherwise null
   */
  public void foresee(
      Foresight seen, List<BatchRows> upcoming, int group, @Nullable RowList absorbed) {
    sight = seen;
    sight.tabulate();
    // An epoch's first fetch marks the whole window, and later ones need far less memory.
    if (markedBatches > 1) {
      marks.close();
    }
    int batches = directory.looksAhead ? upcoming.size() : 0;
    RowList leaving = directory.looksAhead && sight.ownMask != 0 ? absorbed : null;
    marks.clear();
    markedBatches = 0;
    for (int i = 0; i < batches; i++) {
      if (sight.newMasks[i] != 0) {
        marks.count(upcoming.get(i).of(group));
        markedBatches++;
      }
    }
    if (leaving != null) {
      marks.count(leaving);
    }
    marks.makeRoom();
    for (int i = 0; i < batches; i++) {
      if (sight.newMasks[i] != 0) {
        marks.add(upcoming.get(i).of(group), Long.numberOfTrailingZeros(sight.newMasks[i]));
      }
    }
    if (leaving != null) {
      marks.add(leaving, EvictionPolicy.LEAVING);
    }
  }

  /** The answers will go to two lists of int32, as in {@link EvictionPolicy#access}. */
  public void prepare(RowList rows, long foundSlots, long keptSlots) {
    distinct = rows.distinct;
    foundAhead = 0;
    found = foundSlots;
    kept = keptSlots;
    wanted.clear();
    wanted.count(rows);
    wanted.makeRoom();
    wanted.add(rows, PartitionedRows.INDEX);
    Memory.fill(found, (long) Integer.BYTES * rows.count(), (byte) EvictionPolicy.NONE);
    Memory.fill(kept, (long) Integer.BYTES * rows.count(), (byte) EvictionPolicy.NONE);
    ahead.reset(directory.mostRowsAhead());
  }

  /** Answers for one partition's rows. Their indexes in the batch are the result's places. */
  public RowList run(int partition) {
    EvictionPolicy policy = directory.policies[partition];
    RowList rows = wanted.in(partition, distinct);
    long ownFound = answers.reserve(2L * Integer.BYTES * rows.count(), 0);
    long ownKept = ownFound + (long) Integer.BYTES * rows.count();
    policy.foresee(sight, marks.in(partition, false));
    policy.access(rows, ownFound, ownKept);
    int first = directory.firstSlots[partition];
    for (int i = 0; i < rows.count(); i++) {
      Memory.putInt(found, rows.place(i), shifted(Memory.getInt(ownFound, i), first));
      Memory.putInt(kept, rows.place(i), shifted(Memory.getInt(ownKept, i), first));
    }
    foundAhead += policy.foundAhead();
    RowList more = policy.rowsAhead();
    for (int i = 0; i < more.count(); i++) {
      ahead.add(directory.partitions.row(partition, more.row(i)), first + more.place(i));
    }
    return rows;
  }

  private static int shifted(int slot, int first) {
    return (first + slot) | (slot >> 31);
  }

  /** The rows to read for later batches, each with its slot as its place, in order of partition. */
  public RowList rowsAhead() {
    return ahead;
  }

  /** See {@link EvictionPolicy#foundAhead}. */
  public int foundAhead() {
    return foundAhead;
  }

  @Override
  public void close() {
    scope.close();
  }
}
