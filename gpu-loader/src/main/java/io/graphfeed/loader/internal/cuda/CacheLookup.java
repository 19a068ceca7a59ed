package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.internal.cache.Window;
import java.util.Arrays;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * One fetch's scratch memory and launches for {@code cache.cu}, whose structs it mirrors. It splits
 * a batch's rows into hits and misses; with no GPU cache, all are misses.
 */
final class CacheLookup {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;
  private static final long SWAPS_BYTES = 2L * Window.RANKS * Integer.BYTES + 40;

  private final Gpu gpu;
  private final GpuRowCache cache;
  private final FetchRequest request;
  private final boolean wideIds;
  private final long capacity;
  private final long rows;
  private final long missed;
  private final long swaps;
  private final long found;
  private final long missedAt;
  private final long kept;
  private final long victims;
  private final long residentRanks;

  CacheLookup(
      Gpu gpu,
      Scope owner,
      GpuRowCache cache,
      FetchRequest request,
      boolean wideIds,
      long capacity) {
    this.gpu = gpu;
    this.cache = cache;
    this.request = request;
    this.wideIds = wideIds;
    this.capacity = capacity;
    long list = cache.planned ? Integer.BYTES * capacity : 0;
    long rowsBytes = Long.BYTES * capacity;
    rows =
        owner
            .own(gpu.space().demand(rowsBytes + SWAPS_BYTES + 6 * list + list / 2, "a batch"))
            .address();
    missed = rows + rowsBytes;
    swaps = missed + 2 * list;
    found = swaps + SWAPS_BYTES;
    missedAt = found + list;
    kept = missedAt + list;
    victims = kept + list;
    residentRanks = victims + list;
  }

  void queue(CUstream stream) {
    long[] fetch = {request.address(), wideIds ? 1 : 0, rows};
    if (cache.slots() == 0) {
      launch("list_rows", capacity, stream, fetch);
      return;
    }
    long[] scratch = {swaps, missed, found, missedAt, kept, residentRanks, victims};
    long[] lookup =
        Arrays.stream(new long[][] {fetch, cache.fields(), scratch})
            .flatMapToLong(LongStream::of)
            .toArray();
    long stretch = Math.min(cache.slots(), 2 * capacity);
    check(
        JCudaDriver.cuMemsetD8Async(Driver.device(swaps), (byte) 0, SWAPS_BYTES, stream),
        "cuMemsetD8Async");
    launch("age_cells", capacity, stream, lookup);
    launch("announce_rows", capacity, stream, lookup);
    launch("look_up_rows", capacity, stream, lookup);
    launch("rank_residents", stretch, stream, lookup);
    launch("choose_swaps", 1, stream, lookup);
    launch("evict_rows", stretch, stream, lookup);
    launch("admit_rows", capacity, stream, lookup);
  }

  private void launch(String kernel, long items, CUstream stream, long[] struct) {
    gpu.launchAsync(
        Gpu.Module.CACHE, kernel, gpu.blocks(items, BLOCKS_PER_MULTIPROCESSOR), stream, struct);
  }

  /** Each of the batch's rows from a whole feature. */
  RowCopy allRows() {
    return new RowCopy(gpu, request.rowCountAddress(), capacity).fromRows(rows);
  }

  /** The address of the missed rows, as int64. */
  long missedRows() {
    return cache.slots() == 0 ? rows : missed;
  }

  /** A row per miss, in the list's order on both sides. */
  RowCopy misses() {
    return new RowCopy(gpu, request.missCountAddress(), capacity);
  }

  /** Each miss to its place in the batch. */
  RowCopy missesToBatch() {
    return misses().toSlots(cache.slots() == 0 ? 0 : missedAt);
  }

  /** Each miss from its place in the batch. */
  RowCopy missesFromBatch() {
    return misses().fromSlots(cache.slots() == 0 ? 0 : missedAt);
  }

  /** After the misses have reached the batch: takes its hits, and only then reuses their slots. */
  void queueHitsAndStores(int feature, GpuMemory batch, long rowBytes, CUstream stream) {
    if (cache.slots() > 0) {
      new RowCopy(gpu, request.rowCountAddress(), capacity)
          .fromSlots(found)
          .queue(cache.rows(feature), batch, rowBytes, stream);
      missesFromBatch().toSlots(kept).queue(batch, cache.rows(feature), rowBytes, stream);
    }
  }
}
