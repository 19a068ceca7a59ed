package io.graphfeed.loader.internal.cuda.sample;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static io.graphfeed.loader.internal.cuda.driver.Structs.fields;
import static io.graphfeed.loader.internal.cuda.driver.Structs.join;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Sizes;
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

/** Holds a slot's node table, and builds the structs of {@code batch.cuh} for all its kernels. */
public final class SamplingWorkspace {

  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;

  final GpuSampler sampler;
  final BatchRecipe recipe;
  final ControlBlock control;
  final BatchBuffers out;
  final long blockTotals;
  private final Gpu gpu;

  private final long table;
  private final long tableBytes;

  // Zero if the table has a cell per node of the graph.
  private final long hashedCells;
  private final long tags;
  private final long typeOffsets;
  private final long[] hopTypes;

  SamplingWorkspace(GpuSampler sampler, ControlBlock control, BatchBuffers out) {
    this.gpu = sampler.gpu;
    this.recipe = sampler.recipe;
    this.sampler = sampler;
    this.control = control;
    this.out = out;
    blockTotals =
        out.allocate(
            (long) Long.BYTES * gpu.kernels().blocks(Long.MAX_VALUE, BLOCKS_PER_MULTIPROCESSOR));
    boolean tagged = recipe.plan.hops.repeatsNodes();
    long cells = 2L << Sizes.bitsFor(3 * out.capacity.claims() / 4);
    long hashedBytes = cells * (Integer.BYTES + Long.BYTES);
    long directBytes = recipe.dataset().nodeCount() * Integer.BYTES;
    boolean direct = !tagged && recipe.idType() == DType.INT32 && directBytes <= hashedBytes;
    hashedCells = direct ? 0 : cells;
    tableBytes = direct ? directBytes : hashedBytes;
    table = out.allocate(tableBytes);
    tags = allocateIf(tagged, Integer.BYTES * out.capacity.nodes());
    GraphTypes types = recipe.plan.types;
    typeOffsets = upload(IntStream.rangeClosed(0, types.nodeTypes()).mapToLong(types::offset));
    hopTypes = uploadTypes(recipe.plan.hops.segmentsPerNode);
  }

  /** The {@code Types} of {@code batch.cuh}, for nodes with this many segments. */
  long[] uploadTypes(int lanes) {
    GraphTypes types = recipe.plan.types;
    long incoming =
        upload(
            IntStream.range(0, types.nodeTypes() * lanes)
                .mapToLong(i -> types.incoming(i / lanes, i % lanes)));
    return fields(typeOffsets, incoming, types.nodeTypes(), lanes);
  }

  /** Returns the address 0 if the memory is not needed. */
  long allocateIf(boolean needed, long bytes) {
    return needed ? out.allocate(bytes) : 0;
  }

  /** A constant table of int64. */
  long upload(LongStream words) {
    long[] values = words.toArray();
    return upload(Long.BYTES * values.length, table -> table.asLongBuffer().put(values));
  }

  /** A constant table of int32. */
  long upload(int[] values) {
    return upload(Integer.BYTES * values.length, table -> table.asIntBuffer().put(values));
  }

  private long upload(int bytes, Consumer<ByteBuffer> fill) {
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

  /** Queues kernels in turn with equal grids, which the two halves of a prefix sum need. */
  void launch(long threads, CUstream stream, long[] struct, String... kernels) {
    int blocks = gpu.kernels().blocks(threads, BLOCKS_PER_MULTIPROCESSOR, kernels);
    for (String kernel : kernels) {
      gpu.kernels().launchAsync(kernel, blocks, 1, stream, struct);
    }
  }

  /**
   * The {@code NodeTable} of {@code node_table.cuh}, which starts with the address of its values.
   */
  long[] nodeTable() {
    return fields(
        table, hashedCells == 0 ? 0 : table + hashedCells * Integer.BYTES, hashedCells - 1);
  }

  long[] stage(int stage) {
    return join(
        fields(control.keysAddress(), control.stageAddress(stage), blockTotals),
        nodeTable(),
        indexes(BatchArray.NODES),
        fields(out.capacity.nodes(stage), out.positions(stage)),
        fields(
            recipe.plan.nodeBits(),
            tags,
            recipe.plan.subgraphBits(),
            out.address(BatchArray.NODE_SEEDS),
            out.address(BatchArray.NODE_TIMES),
            out.address(BatchArray.SEED_TIMES)));
  }

  long[] claimed(int stage) {
    return fields(control.stageAddress(stage), table, out.positions(stage));
  }

  long[] types() {
    return hopTypes;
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

  /**
   * The address, until the GPU's arrays next move; see {@link GpuMemoryManager}. 0 for no array.
   */
  long address(@Nullable StoredArray array) {
    return array == null ? 0 : sampler.arrays.of(array).address();
  }

  long[] indexes(@Nullable StoredArray array) {
    return Structs.indexes(address(array), array == null ? DType.INT32 : array.dtype());
  }

  long[] indexes(BatchArray array) {
    return Structs.indexes(out.address(array), array.dtype(recipe));
  }
}
