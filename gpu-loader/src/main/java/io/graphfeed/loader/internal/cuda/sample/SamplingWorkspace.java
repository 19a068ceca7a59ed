package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.cache.ResidentArrays;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryManager;
import io.graphfeed.loader.internal.cuda.driver.Structs;
import io.graphfeed.loader.internal.graph.GraphTypes;
import io.graphfeed.loader.internal.plan.BatchArray;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** What a slot's sampling kernels share: memory, the structs of {@code batch.cuh}, and launches. */
public final class SamplingWorkspace {
  static final long WARP_THREADS = 32;
  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;

  final BatchRecipe recipe;
  final ControlBlock control;
  final BatchBuffers out;
  final long runTotals;
  private final Gpu gpu;
  private final ResidentArrays sources;
  private final long table;
  private final long tableBytes;

  // Zero if the table has a cell per node of the graph.
  private final long hashedCells;
  private final long stamps;
  private final long typeOffsets;
  private final long incomingTypes;

  SamplingWorkspace(CudaBackend backend, ControlBlock control, BatchBuffers out) {
    this.gpu = backend.gpu;
    this.recipe = backend.recipe;
    this.sources = backend.sources;
    this.control = control;
    this.out = out;
    runTotals =
        out.allocate(
            (long) Long.BYTES * gpu.kernels().blocks(Long.MAX_VALUE, BLOCKS_PER_MULTIPROCESSOR));
    boolean timed = recipe.plan.time.temporal();
    long cells = 2L << Sizes.bitsFor(3 * out.capacity.claims() / 4);
    long hashedBytes = cells * (Integer.BYTES + Long.BYTES);
    long directBytes = recipe.dataset().nodeCount() * Integer.BYTES;
    boolean direct = !timed && recipe.idType() == DType.INT32 && directBytes <= hashedBytes;
    hashedCells = direct ? 0 : cells;
    tableBytes = direct ? directBytes : hashedBytes;
    table = out.allocate(tableBytes);
    stamps = allocateIf(timed, Integer.BYTES * out.capacity.nodes());
    GraphTypes types = recipe.plan.types;
    int lanes = recipe.plan.hops.lanes;
    typeOffsets = upload(IntStream.rangeClosed(0, types.nodeTypes()).mapToLong(types::offset));
    incomingTypes =
        upload(
            IntStream.range(0, types.nodeTypes() * lanes)
                .mapToLong(i -> types.incoming(i / lanes, i % lanes)));
  }

  /** Or else the address 0. */
  long allocateIf(boolean needed, long bytes) {
    return needed ? out.allocate(bytes) : 0;
  }

  /** A constant table of int64. */
  long upload(LongStream words) {
    long[] values = words.toArray();
    return upload(Long.BYTES * values.length, table -> table.asLongBuffer().put(values));
  }

  long upload(int bytes, Consumer<ByteBuffer> fill) {
    if (bytes == 0) {
      return 0;
    }
    long address = out.allocate(bytes);
    try (HostBuffer host = new HostBuffer(bytes)) {
      fill.accept(host.view(0, bytes));
      GpuMemory.upload(host.address(), address, bytes);
    }
    return address;
  }

  /** Sets every bit, which is how all hash tables start. */
  public static void empty(long cells, long bytes, CUstream stream) {
    fill(cells, bytes, -1, stream);
  }

  public static void fill(long cells, long bytes, int value, CUstream stream) {
    check(
        JCudaDriver.cuMemsetD32Async(Driver.device(cells), value, bytes / 4, stream),
        "cuMemsetD32Async");
  }

  void emptyNodeTable(CUstream stream) {
    empty(table, tableBytes, stream);
  }

  void launch(String kernel, long threads, CUstream stream, long[] struct) {
    int blocks = gpu.kernels().blocks(threads, BLOCKS_PER_MULTIPROCESSOR, kernel);
    gpu.kernels().launchAsync(kernel, blocks, 1, stream, struct);
  }

  /** The two kernels of a prefix sum, which need equal grids. */
  void scan(String sums, String emits, long threads, CUstream stream, long[] struct) {
    int blocks = gpu.kernels().blocks(threads, BLOCKS_PER_MULTIPROCESSOR, sums, emits);
    gpu.kernels().launchAsync(sums, blocks, 1, stream, struct);
    gpu.kernels().launchAsync(emits, blocks, 1, stream, struct);
  }

  long[] stage(int stage) {
    long keys = hashedCells == 0 ? 0 : table + hashedCells * Integer.BYTES;
    return join(
        fields(control.ticketAddress(), control.countsAddress(stage), runTotals),
        fields(table, keys, hashedCells - 1),
        indexes(BatchArray.NODES),
        fields(out.capacity.nodes(stage), out.positions(stage)),
        fields(
            recipe.plan.nodeBits(),
            stamps,
            out.address(BatchArray.NODE_TIMES),
            out.address(BatchArray.SEED_TIMES)));
  }

  long[] claimed(int stage) {
    return fields(control.countsAddress(stage), table, out.positions(stage));
  }

  long[] types() {
    return fields(
        typeOffsets, incomingTypes, recipe.plan.types.nodeTypes(), recipe.plan.hops.lanes);
  }

  /** The graph's offsets, and then its {@code Edges}. */
  long[] graph() {
    SamplingArrays.Edges edges = recipe.arrays.edges();
    return join(
        indexes(recipe.arrays.indptr()),
        Structs.edges(
            edges,
            address(edges.sources()),
            address(edges.types()),
            address(edges.times()),
            address(edges.weights()),
            address(edges.ids())));
  }

  /** It holds until the next move; see {@link GpuMemoryManager}. 0 for no array. */
  long address(@Nullable StoredArray array) {
    return array == null ? 0 : sources.of(array).address();
  }

  long[] indexes(@Nullable StoredArray array) {
    return Structs.indexes(address(array), array == null ? DType.INT32 : array.dtype());
  }

  long[] indexes(BatchArray part) {
    return Structs.indexes(out.address(part), part.dtype(recipe));
  }
}
