package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A sampled batch in host memory. Its buffers grow to fit, and are then reused. */
public final class HostBatch implements SampledArrays, AutoCloseable {
  private final Scope scope = new Scope();
  private final BatchRecipe recipe;
  private final BatchKeys ticket;
  private final HostAllocator allocator;
  private final HostBuffer[] parts;
  private final long[] elementBytes;
  private final List<HostBuffer> views = new ArrayList<>();
  private final long[] tally;
  final HostBuffer[] indptr;
  final HostBuffer[] indices;
  final int[] nodeCounts;
  final int[] edgeCounts;

  public HostBatch(BatchRecipe recipe, BatchKeys ticket, HostAllocator allocator) {
    this.allocator = allocator;
    this.recipe = recipe;
    this.ticket = ticket;
    elementBytes = BatchArray.ALL.stream().mapToLong(part -> part.elementBytes(recipe)).toArray();
    parts =
        scope.orClose(
            () ->
                BatchArray.ALL.stream()
                    .map(part -> has(part) ? buffer() : scope.own(new HostBuffer(0)))
                    .toArray(HostBuffer[]::new));
    tally = new long[recipe.tally.words()];
    indptr = scope.orClose(() -> buffers(recipe.hops()));
    indices = scope.orClose(() -> buffers(recipe.hops()));
    nodeCounts = new int[recipe.hops() + 1];
    edgeCounts = new int[recipe.hops()];
  }

  private HostBuffer buffer() {
    return scope.own(new HostBuffer(0, allocator));
  }

  private HostBuffer[] buffers(int count) {
    return Stream.generate(this::buffer).limit(count).toArray(HostBuffer[]::new);
  }

  BatchKeys ticket() {
    return ticket;
  }

  long[] tally() {
    return tally;
  }

  boolean has(BatchArray part) {
    return elementBytes[part.index()] != 0;
  }

  /**
   * Makes room for {@code length} elements, keeps the first {@code kept}, and gives the address.
   */
  long reserve(BatchArray part, long length, long kept) {
    long bytes = elementBytes[part.index()];
    return parts[part.index()].reserve(length * bytes, kept * bytes);
  }

  /** The size of a part of the finished batch. */
  public long bytes(BatchArray part) {
    long columns = recipe.plan.hops.lanes * count(recipe.tally.laneLength());
    return elementBytes[part.index()]
        * part.length(
            recipe,
            ticket.seedCount,
            count(BatchCountLayout.NODES),
            count(BatchCountLayout.EDGES),
            columns);
  }

  /** Points the list at a feature group's rows. */
  public RowList show(int group, RowList rows) {
    return rows.view(rows(group), recipe.groups().get(group).ids() == DType.INT64, rowCount(group));
  }

  @Override
  public BatchRecipe recipe() {
    return recipe;
  }

  @Override
  public int nodeCount(int hops) {
    return nodeCounts[hops];
  }

  @Override
  public int edgeCount(int hop) {
    return edgeCounts[hop];
  }

  @Override
  public long count(int word) {
    return tally[word];
  }

  @Override
  public long address(BatchArray part) {
    return parts[part.index()].address();
  }

  @Override
  public long indptr(int hop) {
    return indptr[hop].address();
  }

  @Override
  public long indices(int hop) {
    return indices[hop].address();
  }

  @Override
  public long destinations(int view, long offsets, int columns, int edges) {
    while (views.size() <= view) {
      views.add(buffer());
    }
    long out = views.get(view).reserve((long) Integer.BYTES * edges, 0);
    for (int column = 0, edge = 0; column < columns; column++) {
      for (int end = Memory.getInt(offsets, column + 1L); edge < end; edge++) {
        Memory.putInt(out, edge, column);
      }
    }
    return out;
  }

  @Override
  public void close() {
    scope.close();
  }
}
