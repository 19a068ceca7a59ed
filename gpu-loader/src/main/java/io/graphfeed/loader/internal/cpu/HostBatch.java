package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.SampledArrays;
import io.graphfeed.loader.internal.Ticket;
import io.graphfeed.loader.internal.cache.RowList;
import java.util.stream.Stream;

/** A sampled batch in host memory. Its buffers grow to fit, and are then reused. */
public final class HostBatch implements SampledArrays, AutoCloseable {
  private final Scope scope = new Scope();
  private final Ticket ticket;
  private final boolean wideIds;

  final HostBuffer seeds = buffer();
  final HostBuffer seedPositions = buffer();
  final HostBuffer labels = buffer();
  final HostBuffer nodes = buffer();
  final HostBuffer[] indptr;
  final HostBuffer[] indices;
  final int[] nodeCounts;
  final int[] edgeCounts;

  public HostBatch(BatchRecipe recipe, Ticket ticket) {
    this.ticket = ticket;
    wideIds = recipe.idType() == DType.INT64;
    indptr = buffers(recipe.hops());
    indices = buffers(recipe.hops());
    nodeCounts = new int[recipe.hops() + 1];
    edgeCounts = new int[recipe.hops()];
  }

  private HostBuffer buffer() {
    return scope.own(new HostBuffer(0));
  }

  private HostBuffer[] buffers(int count) {
    return Stream.generate(this::buffer).limit(count).toArray(HostBuffer[]::new);
  }

  Ticket ticket() {
    return ticket;
  }

  /** Points the list at all the batch's nodes. */
  public RowList show(RowList rows) {
    return rows.view(nodes(), wideIds, nodeCounts[edgeCounts.length]);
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
  public long seeds() {
    return seeds.address();
  }

  @Override
  public long seedPositions() {
    return seedPositions.address();
  }

  @Override
  public long labels() {
    return labels.address();
  }

  @Override
  public long nodes() {
    return nodes.address();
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
  public void close() {
    scope.close();
  }
}
