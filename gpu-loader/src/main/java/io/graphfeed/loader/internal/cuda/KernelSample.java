package io.graphfeed.loader.internal.cuda;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.BatchCounters;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Ticket;
import io.graphfeed.loader.internal.cache.RowList;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** A batch that one CUDA graph samples, whatever the number of hops. */
final class KernelSample implements DeviceSample {
  /** {@code hostNodes} is the RAM cache's copy of the nodes, if it looks ahead. */
  private record Graph(BatchBuffers buffers, @Nullable GpuMemory hostNodes, Replay replay) {}

  private final CudaBackend backend;
  private final BatchRecipe recipe;
  private final ControlBlock control;
  private final Scope graphOwner;
  private @Nullable Graph graph;

  KernelSample(CudaBackend backend, Scope owner) {
    this.backend = backend;
    this.recipe = backend.recipe;
    control = new ControlBlock(backend.gpu, owner, recipe.hops() + 1);
    graphOwner = owner.own(new Scope());
    graph = build();
  }

  private Graph build() {
    Gpu gpu = backend.gpu;
    BatchBuffers out = new BatchBuffers(gpu, graphOwner, recipe, backend.capacity);
    SamplingGraph sampling = new SamplingGraph(backend, control, out);
    GpuMemory hostNodes =
        backend.layout().caches().ramLooksAhead()
            ? graphOwner.own(GpuMemory.pinned(gpu, out.capacity.nodes() * recipe.idType().bytes()))
            : null;
    Replay replay =
        new Replay(
            gpu,
            graphOwner,
            stream -> {
              sampling.queue(stream);
              queueCopies(out, hostNodes, stream);
            });
    replay.record();
    return new Graph(out, hostNodes, replay);
  }

  private void queueCopies(BatchBuffers out, @Nullable GpuMemory hostNodes, CUstream stream) {
    StoredArray labels = recipe.labels();
    if (labels != null) {
      new RowCopy(backend.gpu, control.itemsAddress(0), out.capacity.items(0))
          .fromRows(out.items)
          .queue(backend.sources.of(labels), GpuMemory.at(out.labels), labels.rowBytes(), stream);
    }
    if (hostNodes != null) {
      new RowCopy(backend.gpu, nodeCountAddress(), out.capacity.nodes())
          .queue(GpuMemory.at(out.nodes), hostNodes, recipe.idType().bytes(), stream);
    }
  }

  /** {@code released} marks the end of the last use of the buffers. */
  void launchAsync(Ticket ticket, CUevent released, CUstream stream) {
    if (graph == null || graph.buffers.capacity != backend.capacity) {
      Queues.await(released);
      graph = null;
      graphOwner.close();
      graph = build();
    }
    graph.replay.record();
    control.write(ticket);
    Queues.follow(stream, released);
    graph.replay.launchAsync(stream);
  }

  /** Once sampling is over. If the batch overflowed, the next launch has larger buffers. */
  boolean fittedOrGrows() {
    if (buffers().capacity.holds(control)) {
      return true;
    }
    backend.capacity = backend.capacity.fitting(control);
    return false;
  }

  /** Of a batch that fitted. */
  void count(BatchCounters counters) {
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
  public long nodeCountAddress() {
    return control.nodesAddress(recipe.hops());
  }

  @Override
  public long nodeCapacity() {
    return buffers().capacity.nodes();
  }

  @Override
  public void showNodes(RowList rows) {
    GpuMemory hostNodes = requireNonNull(graph).hostNodes;
    if (hostNodes != null) {
      int count = buffers().capacity.holds(control) ? nodeCount(recipe.hops()) : 0;
      rows.view(hostNodes.hostAddress(), recipe.idType() == DType.INT64, count);
    }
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
  public long seeds() {
    return buffers().seeds;
  }

  @Override
  public long seedPositions() {
    return buffers().positions[0];
  }

  @Override
  public long labels() {
    return buffers().labels;
  }

  @Override
  public long nodes() {
    return buffers().nodes;
  }

  @Override
  public long indptr(int hop) {
    return buffers().indptr[hop];
  }

  @Override
  public long indices(int hop) {
    return buffers().positions[hop + 1];
  }
}
