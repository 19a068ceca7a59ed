package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.Sizes;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Ticket;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cpu.HostBatch;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** A batch that the CPU samples. Its arrays are packed, so that one copy brings them to the GPU. */
final class UploadedSample implements DeviceSample {
  // As CUDA aligns its allocations, which frameworks rely on.
  private static final long ALIGNMENT = 256;
  // The parts, after the number of nodes. Each hop then has two.
  private static final int SEEDS = 0;
  private static final int SEED_POSITIONS = 1;
  private static final int LABELS = 2;
  private static final int NODES = 3;
  private static final int HOPS = 4;

  final HostBatch batch;

  private final Gpu gpu;
  private final BatchRecipe recipe;
  private final Ticket ticket;
  private final long[] sources;
  private final long[] sizes;
  private final long[] offsets;
  private final Scope memoryOwner;
  private long capacity;
  private long host;
  private long device;
  private Pointer hostPointer = Driver.host(0);
  private CUdeviceptr devicePointer = Driver.device(0);

  UploadedSample(Gpu gpu, Scope owner, BatchRecipe recipe, Ticket ticket) {
    this.gpu = gpu;
    this.recipe = recipe;
    this.ticket = ticket;
    batch = owner.own(new HostBatch(recipe, ticket));
    sources = new long[HOPS + 2 * recipe.hops()];
    sizes = new long[sources.length];
    offsets = new long[sources.length + 1];
    offsets[0] = ALIGNMENT;
    memoryOwner = owner.own(new Scope());
  }

  /** After {@link #batch} is filled. {@code released} marks the end of the last one's use. */
  void uploadAsync(CUevent released, CUstream stream) {
    int nodes = batch.nodeCount(recipe.hops());
    long seeds = ticket.seedCount;
    StoredArray labels = recipe.labels();
    place(SEEDS, batch.seeds(), seeds * recipe.idType().bytes());
    place(SEED_POSITIONS, batch.seedPositions(), seeds * Integer.BYTES);
    place(LABELS, batch.labels(), labels == null ? 0 : seeds * labels.rowBytes());
    place(NODES, batch.nodes(), (long) nodes * recipe.idType().bytes());
    for (int hop = 0; hop < recipe.hops(); hop++) {
      place(HOPS + 2 * hop, batch.indptr(hop), (batch.nodeCount(hop) + 1L) * Integer.BYTES);
      place(HOPS + 2 * hop + 1, batch.indices(hop), (long) batch.edgeCount(hop) * Integer.BYTES);
    }
    long bytes = offsets[sources.length];
    if (bytes > capacity) {
      grow(Capacity.withSpare(bytes), released);
    }
    Memory.putLong(host, 0, nodes);
    for (int part = 0; part < sources.length; part++) {
      Memory.copy(sources[part], host + offsets[part], sizes[part]);
    }
    Queues.follow(stream, released);
    check(
        JCudaDriver.cuMemcpyHtoDAsync(devicePointer, hostPointer, bytes, stream),
        "cuMemcpyHtoDAsync");
  }

  private void place(int part, long source, long bytes) {
    sources[part] = source;
    sizes[part] = bytes;
    offsets[part + 1] = offsets[part] + Sizes.roundUp(bytes, ALIGNMENT);
  }

  private void grow(long bytes, CUevent released) {
    Queues.await(released);
    capacity = 0;
    memoryOwner.close();
    host = memoryOwner.own(GpuMemory.pinned(gpu, bytes)).hostAddress();
    device = memoryOwner.own(gpu.space().demand(bytes, "a batch")).address();
    hostPointer = Driver.host(host);
    devicePointer = Driver.device(device);
    capacity = bytes;
  }

  @Override
  public long nodeCountAddress() {
    return device;
  }

  @Override
  public long nodeCapacity() {
    return nodeCount(recipe.hops());
  }

  @Override
  public void showNodes(RowList rows) {
    batch.show(rows);
  }

  @Override
  public int nodeCount(int hops) {
    return batch.nodeCount(hops);
  }

  @Override
  public int edgeCount(int hop) {
    return batch.edgeCount(hop);
  }

  @Override
  public long seeds() {
    return device + offsets[SEEDS];
  }

  @Override
  public long seedPositions() {
    return device + offsets[SEED_POSITIONS];
  }

  @Override
  public long labels() {
    return device + offsets[LABELS];
  }

  @Override
  public long nodes() {
    return device + offsets[NODES];
  }

  @Override
  public long indptr(int hop) {
    return device + offsets[HOPS + 2 * hop];
  }

  @Override
  public long indices(int hop) {
    return device + offsets[HOPS + 2 * hop + 1];
  }
}
