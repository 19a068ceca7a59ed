package io.graphfeed.loader.internal.cuda.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** A batch that one CUDA graph samples, whatever the number of hops. */
public final class KernelSample implements DeviceSample {
  /** {@code hostRows} is the RAM cache's copy of each group's list, if it looks ahead. */
  private record Graph(BatchBuffers buffers, List<GpuMemory> hostRows, CudaGraph replay) {}

  private final CudaBackend backend;
  private final BatchRecipe recipe;
  private final ControlBlock control;
  private final DestinationLists views;
  private final Scope graphOwner;
  private @Nullable Graph graph;

  public KernelSample(CudaBackend backend, Scope owner) {
    this.backend = backend;
    this.recipe = backend.recipe;
    control = new ControlBlock(backend.gpu, owner, recipe);
    views = new DestinationLists(backend, owner);
    graphOwner = owner.own(new Scope());
    graph = build();
  }

  private Graph build() {
    Gpu gpu = backend.gpu;
    BatchBuffers out = new BatchBuffers(gpu, graphOwner, recipe, backend.capacity);
    SamplingGraph sampling = new SamplingGraph(backend, control, out);
    Map<BatchArray, GpuMemory> copies = new EnumMap<>(BatchArray.class);
    List<GpuMemory> hostRows =
        recipe.groups().stream()
            .filter(group -> backend.layout().caches().ramLooksAhead())
            .map(recipe.tally::listOf)
            .map(list -> copies.computeIfAbsent(list, absent -> pin(out.capacity.bytes(list))))
            .toList();
    CudaGraph replay =
        new CudaGraph(
            gpu,
            graphOwner,
            stream -> {
              sampling.queue(stream);
              queueLabels(out, stream);
              copies.forEach((list, copy) -> queueCopy(out, list, copy, stream));
            });
    replay.record();
    return new Graph(out, hostRows, replay);
  }

  private GpuMemory pin(long bytes) {
    return graphOwner.own(GpuMemory.pinned(backend.gpu, bytes));
  }

  private void queueLabels(BatchBuffers out, CUstream stream) {
    StoredArray labels = recipe.arrays.labels();
    if (labels != null) {
      GpuMemory target = GpuMemory.at(out.address(BatchArray.LABELS));
      new GatherKernel(backend.gpu, control.seedCountAddress(), recipe.plan.maxSeeds())
          .fromRows(out.items)
          .queue(backend.sources.of(labels), target, labels.rowBytes(), stream);
    }
  }

  private void queueCopy(BatchBuffers out, BatchArray list, GpuMemory copy, CUstream stream) {
    int length =
        list == BatchArray.NODES || list == BatchArray.TYPED_NODES
            ? BatchCountLayout.NODES
            : BatchCountLayout.EDGES;
    new GatherKernel(backend.gpu, control.tallyAddress(length), out.capacity.length(list))
        .queue(GpuMemory.at(out.address(list)), copy, list.elementBytes(recipe), stream);
  }

  /** {@code released} marks the end of the last use of the buffers. */
  public void launchAsync(BatchKeys ticket, CUevent released, CUstream stream) {
    if (graph == null || graph.buffers.capacity != backend.capacity) {
      CudaStreams.await(released);
      graph = null;
      backend.retire(graphOwner);
      graph = build();
    }
    graph.replay.record();
    control.write(ticket);
    CudaStreams.follow(stream, released);
    graph.replay.launchAsync(stream);
  }

  /** Once sampling is over. If the batch overflowed, the next launch has larger buffers. */
  public boolean fittedOrGrows() {
    if (count(BatchCountLayout.STUCK_ITEM) != 0) {
      throw recipe.plan.seeds.noNegative(count(BatchCountLayout.STUCK_ITEM) - 1);
    }
    if (buffers().capacity.holds(control)) {
      return true;
    }
    backend.capacity = backend.capacity.fitting(control);
    return false;
  }

  /** Of a batch that fitted. */
  public void count(BatchCounters counters) {
    if (backend.layout().graphOn() == Placement.PINNED) {
      counters.graphLookups = nodeCount(recipe.hops() - 1);
      counters.graphMisses = backend.graphCache.capacity() == 0 ? counters.graphLookups : 0;
      for (int hop = 0; backend.graphCache.capacity() > 0 && hop < recipe.hops(); hop++) {
        counters.graphMisses += control.uncachedColumns(hop + 1);
      }
    }
  }

  private BatchBuffers buffers() {
    return requireNonNull(graph).buffers;
  }

  @Override
  public long rowSpanAddress(int group) {
    return control.spanAddress(group);
  }

  @Override
  public long rowCapacity(int group) {
    return buffers().capacity.rows(group);
  }

  @Override
  public void showRows(int group, RowList rows) {
    List<GpuMemory> hostRows = requireNonNull(graph).hostRows;
    if (!hostRows.isEmpty()) {
      rows.view(
          hostRows.get(group).hostAddress() + rows(group) - rowBase(group),
          recipe.groups().get(group).ids() == DType.INT64,
          buffers().capacity.holds(control) ? rowCount(group) : 0);
    }
  }

  @Override
  public BatchRecipe recipe() {
    return recipe;
  }

  @Override
  public int nodeCount(int hops) {
    return (int) control.wantedNodes(hops);
  }

  @Override
  public int edgeCount(int hop) {
    return (int) control.wantedItems(hop + 1);
  }

  @Override
  public long count(int word) {
    return control.tally(word);
  }

  @Override
  public long address(BatchArray part) {
    return buffers().address(part);
  }

  @Override
  public long indptr(int hop) {
    return buffers().indptr[hop];
  }

  @Override
  public long indices(int hop) {
    return buffers().indices[hop];
  }

  @Override
  public long destinations(int view, long indptr, int columns, int edges) {
    return views.destinations(view, indptr, columns, edges);
  }
}
