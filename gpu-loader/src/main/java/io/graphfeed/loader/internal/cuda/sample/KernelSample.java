package io.graphfeed.loader.internal.cuda.sample;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchCountLayout;
import io.graphfeed.loader.internal.sample.BatchKeys;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** A batch that the GPU samples, with one launch of a CUDA graph for all hops. */
public final class KernelSample extends DeviceSample {
  /** {@code hostRows} is the RAM cache's copy of each group's list, if it looks ahead. */
  private record Graph(BatchBuffers buffers, List<GpuMemory> hostRows, CudaGraph replay) {}

  private final ControlBlock control;

  private final Scope graphOwner;
  private @Nullable Graph graph;

  public KernelSample(GpuSampler sampler, Scope owner) {
    super(sampler, owner);
    control = new ControlBlock(sampler, owner);

    graphOwner = owner.own(new Scope());
    graph = build();
  }

  private Graph build() {

    BatchBuffers out = new BatchBuffers(sampler, graphOwner);
    SamplingGraph sampling = new SamplingGraph(sampler, control, out);
    Map<BatchArray, GpuMemory> copies = new EnumMap<>(BatchArray.class);
    List<GpuMemory> hostRows =
        recipe.groups().stream()
            .filter(group -> sampler.placement.caches().ramLooksAhead())
            .map(recipe.layout::listOf)
            .map(list -> copies.computeIfAbsent(list, absent -> pin(out.capacity.bytes(list))))
            .toList();
    CudaGraph replay =
        new CudaGraph(
            sampler.gpu,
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
    return graphOwner.own(GpuMemory.pinned(sampler.gpu, bytes));
  }

  private void queueLabels(BatchBuffers out, CUstream stream) {
    StoredArray labels = recipe.arrays.labels();
    if (labels != null) {
      GpuMemory target = GpuMemory.at(out.address(BatchArray.LABELS));
      new GatherKernel(sampler.gpu, control.keysAddress(), recipe.plan.maxSeeds())
          .fromRows(out.items)
          .queue(sampler.arrays.of(labels), target, labels.rowBytes(), stream);
    }
  }

  private void queueCopy(BatchBuffers out, BatchArray list, GpuMemory copy, CUstream stream) {
    int length =
        list == BatchArray.NODES || list == BatchArray.TYPED_NODES
            ? BatchCountLayout.NODES
            : BatchCountLayout.EDGES;
    new GatherKernel(sampler.gpu, control.countAddress(length), out.capacity.length(list))
        .queue(GpuMemory.at(out.address(list)), copy, list.elementBytes(recipe), stream);
  }

  /** {@code released} marks the end of the last use of the buffers. */
  public void launchAsync(BatchKeys keys, CUevent released, CUstream stream) {
    if (graph == null || graph.buffers.capacity != sampler.capacity) {
      CudaStreams.await(released);
      graph = null;
      sampler.retire.accept(graphOwner);
      graph = build();
    }
    graph.replay.record();
    control.write(keys);
    CudaStreams.follow(stream, released);
    graph.replay.launchAsync(stream);
  }

  /** Whether the finished batch fitted its buffers. If not, the next launch has larger buffers. */
  public boolean fittedOrGrows() {
    if (count(BatchCountLayout.STUCK_ITEM) != 0) {
      throw recipe.plan.seeds.noNegative(count(BatchCountLayout.STUCK_ITEM) - 1);
    }
    if (buffers().capacity.holds(control)) {
      return true;
    }
    sampler.capacity = sampler.capacity.fitting(control);
    return false;
  }

  /** Records the graph cache's lookups and misses, for a batch that fitted. */
  public void count(BatchCounters counters) {
    if (sampler.placement.graphOn() == Placement.PINNED) {
      counters.graphLookups = nodeCount(recipe.hops() - 1);
      counters.graphMisses = sampler.graphCache.capacity() == 0 ? counters.graphLookups : 0;
      for (int hop = 0; sampler.graphCache.capacity() > 0 && hop < recipe.hops(); hop++) {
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
  public int nodeCount(int hops) {
    return (int) control.wantedNodes(hops);
  }

  @Override
  public int edgeCount(int list) {
    return (int) control.wantedIds(list + 1);
  }

  @Override
  public long count(int word) {
    return control.count(word);
  }

  @Override
  public long address(BatchArray array) {
    return buffers().address(array);
  }

  @Override
  public long indptr(int list) {
    return buffers().indptr[list];
  }

  @Override
  public long indices(int list) {
    return buffers().indices[list];
  }
}
