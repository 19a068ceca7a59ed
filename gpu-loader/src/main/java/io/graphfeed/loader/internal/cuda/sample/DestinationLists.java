package io.graphfeed.loader.internal.cuda.sample;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/** Turns a batch's CSC offsets into COO destinations on the GPU, when its consumer asks. */
final class DestinationLists {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;
  private static final String KERNEL = "list_destinations";

  private record Buffer(Scope owner, long address, long bytes) {}

  private record Queue(CUstream stream, CUevent done) {}

  private final GpuSampler sampler;
  private final Gpu gpu;
  private final Scope scope;
  private final Map<Integer, Buffer> buffers = new HashMap<>();
  private @Nullable Queue queue;

  DestinationLists(GpuSampler sampler, Scope owner) {
    this.sampler = sampler;
    gpu = sampler.gpu;
    scope = owner.own(new Scope());
    owner.onClose(() -> buffers.values().forEach(buffer -> buffer.owner.close()));
  }

  /** See {@link SampledArrays#destinations}. */
  long compute(int view, long indptr, int columns, int edges) {
    try (Gpu.Entered unused = gpu.enter()) {
      if (queue == null) {
        queue = new Queue(CudaStreams.stream(gpu, scope, true), CudaStreams.event(gpu, scope));
      }
      long out = reserve(view, (long) Integer.BYTES * edges);
      int blocks = gpu.kernels().blocks(edges, BLOCKS_PER_MULTIPROCESSOR, KERNEL);
      long[] struct = {indptr, columns, edges, out};
      gpu.kernels().launchAsync(KERNEL, blocks, 1, queue.stream, struct);
      CudaStreams.record(queue.done, queue.stream);
      CudaStreams.await(queue.done);
      return out;
    }
  }

  // The slot's sampling followed the consumer's work on its last batch, so these are free.
  private long reserve(int view, long bytes) {
    Buffer buffer = buffers.get(view);
    if (buffer != null && buffer.bytes < bytes) {
      buffers.remove(view);
      sampler.retire.accept(buffer.owner);
    }
    return buffers.computeIfAbsent(view, absent -> allocate(BatchCapacity.withSpare(bytes)))
        .address;
  }

  private Buffer allocate(long bytes) {
    Scope owner = new Scope();
    return new Buffer(owner, sampler.allocate(owner, bytes), bytes);
  }
}
