package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.loader.internal.backend.WorkerSlot;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.batch.BatchSlot;
import io.graphfeed.loader.internal.batch.SampledArrays;
import io.graphfeed.loader.internal.cpu.sample.HostBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The buffers in host memory that worker threads make one batch in. */
final class CpuSlot extends WorkerSlot<CpuSlot> implements AutoCloseable {
  final HostBatch batch;

  private final CpuBackend backend;
  private HostBuffer @Nullable [] features;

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
    if (!backend.recipe.features().isEmpty()) {
      setUpcoming(later, count, CpuSlot.class);
      features = backend.lendFeatureBuffers();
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
    if (features != null) {
      backend.takeBack(features);
      features = null;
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
    return requireNonNull(features)[index];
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
