package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Sizes;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.Gaussian;
import io.graphfeed.loader.internal.Shuffle;
import java.util.Arrays;
import java.util.stream.LongStream;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** The scratch memory and launches of {@code sampling.cu}, whose structs it mirrors. */
final class SamplingGraph {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 8;
  private static final long COLUMN_BYTES = 16;
  private static final long WARP_THREADS = 32;

  private final Gpu gpu;
  private final BatchRecipe recipe;
  private final ResidentArrays sources;
  private final GpuGraphCache cache;
  private final int cachingThreshold;
  private final ControlBlock control;
  private final BatchBuffers out;
  private final long runTotals;
  private final long columns;
  private final long table;
  private final long tableBytes;
  // Zero if the table has a cell per node of the graph.
  private final long hashedCells;
  // Each is zero unless LABOR needs it.
  private final long quantiles;
  private final long candidateVariates;
  private final long candidateSources;

  SamplingGraph(CudaBackend backend, ControlBlock control, BatchBuffers out) {
    this.gpu = backend.gpu;
    this.recipe = backend.recipe;
    this.sources = backend.sources;
    this.cache = backend.graphCache;
    this.cachingThreshold = backend.graphCachingThreshold;
    this.control = control;
    this.out = out;
    runTotals = out.allocate((long) Long.BYTES * blocks(Long.MAX_VALUE));
    columns = out.allocate(COLUMN_BYTES * out.capacity.frontier(recipe.hops() - 1));
    long cells = 2L << Sizes.bitsFor(3 * out.capacity.claims() / 4);
    long hashedBytes = cells * (Integer.BYTES + Long.BYTES);
    long directBytes = recipe.dataset().nodeCount() * Integer.BYTES;
    boolean direct = recipe.idType() == DType.INT32 && directBytes <= hashedBytes;
    hashedCells = direct ? 0 : cells;
    tableBytes = direct ? directBytes : hashedBytes;
    table = out.allocate(tableBytes);
    quantiles = recipe.sampler().batchPeriod() > 1 ? upload(Gaussian.quantiles()) : 0;
    long candidates = out.capacity.candidates();
    candidateVariates = candidates == 0 ? 0 : out.allocate(candidates * Integer.BYTES);
    candidateSources = candidates == 0 ? 0 : out.allocate(candidates * Long.BYTES);
  }

  private long upload(int[] values) {
    long bytes = (long) values.length * Integer.BYTES;
    long address = out.allocate(bytes);
    check(
        JCudaDriver.cuMemcpyHtoD(Driver.device(address), Pointer.to(values), bytes),
        "cuMemcpyHtoD");
    GpuMemory.awaitDefaultStream();
    return address;
  }

  void queue(CUstream stream) {
    control.uploadAsync(stream);
    check(
        JCudaDriver.cuMemsetD32Async(Driver.device(table), -1, tableBytes / 4, stream),
        "cuMemsetD32Async");
    launch("pick_seeds", out.capacity.items(0), stream, seedsStruct());
    compact(0, stream);
    for (int hop = 0; hop < recipe.hops(); hop++) {
      launch("count_edges", out.capacity.frontier(hop), stream, hopStruct(hop));
      if (cache.capacity() > 0) {
        launch("cache_columns", out.capacity.frontier(hop), stream, hopStruct(hop));
      }
      launch("scan_edges", out.capacity.frontier(hop), stream, hopStruct(hop));
      draw(hop, stream);
      compact(hop + 1, stream);
    }
    control.downloadAsync(stream);
  }

  private void draw(int hop, CUstream stream) {
    if (recipe.ranksSources(hop)) {
      long threads = WARP_THREADS * out.capacity.frontier(hop);
      launch("draw_layer_edges", threads, stream, layerHopStruct(hop));
    } else {
      launch("draw_edges", out.capacity.items(hop + 1), stream, hopStruct(hop));
    }
  }

  private void compact(int stage, CUstream stream) {
    long items = out.capacity.items(stage);
    launch("count_new_nodes", items, stream, stageStruct(stage));
    launch("number_new_nodes", items, stream, stageStruct(stage));
    launch("resolve_positions", items, stream, stageStruct(stage));
  }

  private void launch(String kernel, long items, CUstream stream, long[] struct) {
    gpu.launchAsync(Gpu.Module.SAMPLING, kernel, blocks(items), stream, struct);
  }

  private int blocks(long items) {
    return gpu.blocks(items, BLOCKS_PER_MULTIPROCESSOR);
  }

  private long[] stageStruct(int stage) {
    long keys = hashedCells == 0 ? 0 : table + hashedCells * Integer.BYTES;
    return join(
        fields(control.ticketAddress(), control.countsAddress(stage), runTotals),
        fields(table, keys, hashedCells - 1),
        indexes(out.nodes, recipe.idType()),
        fields(out.capacity.nodes(), out.positions[stage]));
  }

  private long[] seedsStruct() {
    StoredArray seeds = recipe.seeds();
    long size = recipe.itemCount();
    return join(
        stageStruct(0),
        seeds == null ? fields(0, 0) : indexes(seeds),
        fields(size, recipe.shuffled() ? Shuffle.halfBits(size) : 0, out.items),
        indexes(out.seeds, recipe.idType()));
  }

  private long[] hopStruct(int hop) {
    return join(
        stageStruct(hop + 1),
        indexes(recipe.dataset().indptr()),
        indexes(recipe.dataset().indices()),
        cache.fields(cachingThreshold),
        fields(hop, recipe.fanout(hop), out.capacity.items(hop + 1), columns, out.indptr[hop]));
  }

  private long[] layerHopStruct(int hop) {
    return join(
        hopStruct(hop),
        fields(recipe.variateLayer(hop), quantiles),
        out.capacity.candidates(hop) == 0
            ? fields(0, 0)
            : fields(candidateVariates, candidateSources));
  }

  private long[] indexes(StoredArray array) {
    return indexes(sources.of(array).address(), array.dtype());
  }

  private static long[] indexes(long address, DType dtype) {
    return fields(address, dtype == DType.INT64 ? 1 : 0);
  }

  private static long[] fields(long... values) {
    return values;
  }

  private static long[] join(long[]... parts) {
    return Arrays.stream(parts).flatMapToLong(LongStream::of).toArray();
  }
}
