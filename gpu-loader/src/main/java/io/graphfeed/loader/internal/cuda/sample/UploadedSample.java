package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cpu.sample.HostBatch;
import io.graphfeed.loader.internal.cuda.driver.CudaStreams;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.sample.BatchKeys;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * A batch that the CPU samples and uploads. Its arrays are packed, so that one copy brings them to
 * the GPU.
 */
public final class UploadedSample extends DeviceSample {
  // As CUDA aligns its allocations, which frameworks rely on.
  private static final long ALIGNMENT = 256;
  private static final long SPAN_BYTES = 16;

  // The upload holds the row spans, each BatchArray, and from this index on two per edge list.
  private static final int LISTS = BatchArray.ALL.size();

  public final HostBatch batch;

  private final long[] sources;
  private final long[] sizes;
  private final long[] offsets;
  private final Scope memoryOwner;
  private long capacity;
  private long host;
  private long device;
  private Pointer hostPointer = Driver.host(0);
  private CUdeviceptr devicePointer = Driver.device(0);

  public UploadedSample(GpuSampler sampler, Scope owner, BatchKeys keys) {
    super(sampler, owner);
    batch = owner.own(new HostBatch(recipe, keys, HostBuffer.PRIVATE));

    sources = new long[LISTS + 2 * (recipe.plan.endList - recipe.plan.firstList)];
    sizes = new long[sources.length];
    offsets = new long[sources.length + 1];
    offsets[0] = Sizes.roundUp(SPAN_BYTES * (recipe.groups().size() + 1), ALIGNMENT);
    memoryOwner = owner.own(new Scope());
  }

  /** After {@link #batch} is filled. {@code released} marks the end of the last one's use. */
  public void uploadAsync(CUevent released, CUstream stream) {
    for (int array = 0; array < LISTS; array++) {
      place(
          array, batch.address(BatchArray.ALL.get(array)), batch.bytes(BatchArray.ALL.get(array)));
    }
    for (int list = recipe.plan.firstList; list < recipe.plan.endList; list++) {
      place(indptrPlace(list), batch.indptr(list), (batch.nodeCount(list) + 1L) * Integer.BYTES);
      place(
          indptrPlace(list) + 1, batch.indices(list), (long) batch.edgeCount(list) * Integer.BYTES);
    }
    long bytes = offsets[sources.length];
    if (bytes > capacity) {
      grow(BatchCapacity.withSpare(bytes), released);
    }
    for (int group = 0; group < recipe.groups().size(); group++) {
      Memory.putLong(host, 2L * group, count(recipe.layout.firstRow(recipe.groups().get(group))));
      Memory.putLong(host, 2L * group + 1, rowCount(group));
    }
    for (int array = 0; array < sources.length; array++) {
      Memory.copy(sources[array], host + offsets[array], sizes[array]);
    }
    CudaStreams.follow(stream, released);
    check(
        JCudaDriver.cuMemcpyHtoDAsync(devicePointer, hostPointer, bytes, stream),
        "cuMemcpyHtoDAsync");
  }

  private int indptrPlace(int list) {
    return LISTS + 2 * (list - recipe.plan.firstList);
  }

  private void place(int array, long source, long bytes) {
    sources[array] = source;
    sizes[array] = bytes;
    offsets[array + 1] = offsets[array] + Sizes.roundUp(bytes, ALIGNMENT);
  }

  private void grow(long bytes, CUevent released) {
    CudaStreams.await(released);
    capacity = 0;
    sampler.retire.accept(memoryOwner);
    host = memoryOwner.own(GpuMemory.pinned(sampler.gpu, bytes)).hostAddress();
    device = sampler.allocate(memoryOwner, bytes);
    hostPointer = Driver.host(host);
    devicePointer = Driver.device(device);
    capacity = bytes;
  }

  @Override
  public long rowSpanAddress(int group) {
    return device + SPAN_BYTES * group;
  }

  @Override
  public long rowCapacity(int group) {
    return rowCount(group);
  }

  @Override
  public void showRows(int group, RowList rows) {
    batch.show(group, rows);
  }

  @Override
  public int nodeCount(int hops) {
    return batch.nodeCount(hops);
  }

  @Override
  public int edgeCount(int list) {
    return batch.edgeCount(list);
  }

  @Override
  public long count(int word) {
    return batch.count(word);
  }

  @Override
  public long address(BatchArray array) {
    return device + offsets[array.index()];
  }

  @Override
  public long indptr(int list) {
    return device + offsets[indptrPlace(list)];
  }

  @Override
  public long indices(int list) {
    return device + offsets[indptrPlace(list) + 1];
  }
}
