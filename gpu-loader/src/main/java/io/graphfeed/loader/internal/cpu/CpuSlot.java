package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.internal.backend.WorkerSlot;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cpu.sample.HostBatch;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The buffers in host memory that worker threads make one batch in. */
final class CpuSlot extends WorkerSlot<CpuSlot> implements AutoCloseable {
  // For fewer nodes and edges, handing the work to another thread costs more than it saves.
  private static final long LEAST_CONVERTED = 1 << 15;

  final HostBatch batch;

  private final CpuBackend backend;
  private @Nullable FetchBuffers buffers;
  private @Nullable Supplier<List<List<ArrayCopy>>> outputs;

  CpuSlot(CpuBackend backend) {
    super(backend.placement().newRows(backend));
    this.backend = backend;
    batch = new HostBatch(backend.recipe, keys(), backend.allocator);
  }

  @Override
  public void start() {
    rows().renew();
    counters().clear();
    backend.workers.sample(this);
  }

  @Override
  public void fetch(List<BatchSlot> later, int count) {
    if (outputs != null || !backend.recipe.features().isEmpty()) {
      setUpcoming(later, count, CpuSlot.class);
      buffers = backend.lendBuffers();
      backend.workers.fetch(this);
    }
  }

  @Override
  public void await() throws InterruptedException {
    backend.workers.await(this);
  }

  @Override
  public void cancel() {
    backend.workers.cancel(this);
    releaseAfter(0);
  }

  // A consumer on the CPU has finished reading by the time it releases.
  @Override
  public void releaseAfter(long stream) {
    if (buffers != null) {
      backend.takeBack(buffers);
      buffers = null;
    }
  }

  @Override
  public void export(List<ArrayCopy> copies, long stream) {
    copies.forEach(HostExport::run);
  }

  @Override
  public SampledArrays arrays() {
    return batch;
  }

  HostBuffer featureBuffer(int index) {
    return requireNonNull(buffers).feature(index);
  }

  @Override
  public void convertInFetch(Supplier<List<List<ArrayCopy>>> wanted) {
    BatchRecipe recipe = backend.recipe;
    outputs =
        recipe.mostNodes(recipe.hops()) + recipe.mostEdges() < LEAST_CONVERTED ? null : wanted;
  }

  /** The last step of a fetch. */
  void convert() {
    if (outputs != null) {
      requireNonNull(buffers).convert(outputs.get());
    }
  }

  @Override
  public long converted(int output) {
    return buffers == null ? 0 : buffers.converted(output);
  }

  @Override
  public long feature(int index) {
    return featureBuffer(index).address();
  }

  @Override
  public void close() {
    batch.close();
  }
}
