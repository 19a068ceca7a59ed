package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.Sizes;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.loader.internal.cache.Frequencies;
import io.graphfeed.loader.internal.place.Layout;
import java.util.List;
import java.util.function.LongFunction;

/**
 * The memory of the GPU feature cache, laid out as {@code cache.cu} says. A slot holds a row of
 * each feature behind it. With no slots, it has no memory, and fetches pass it by.
 */
final class GpuRowCache implements AutoCloseable {
  private static final String WHAT = "the GPU cache";
  private static final long CELL_BYTES = 8;
  private static final int USES_SHIFT = 48;
  private static final long HAND_BYTES = 16;
  private static final long WARM_CHUNK_BYTES = 64 << 20;
  // A smaller share of the rows is not worth the lookups.
  private static final long SMALLEST_SHARE = 1000;
  // It shrinks by this share at least, since it is empty afterwards.
  private static final long LEAST_STEP = 8;

  /** Reads rows of the feature at an index to consecutive rows in host memory. */
  interface Source {
    void read(int feature, long rows, int count, long target);
  }

  /** Whether it ever has slots. {@link #slots} is 0 for a moment whenever it shrinks. */
  final boolean planned;

  private final Gpu gpu;
  private final List<StoredArray> features;
  private final long rowCount;
  private final Scope scope = new Scope();
  private volatile long slots;
  private long cells;
  private long owners;
  private long hand;
  private List<GpuMemory> rows = List.of();

  GpuRowCache(Gpu gpu, List<StoredArray> features, long rowCount, Layout.Cache size) {
    this.gpu = gpu;
    this.features = features;
    this.rowCount = rowCount;
    this.planned = size.exists();
    if (size.automatic()) {
      allocateAtMost(size.size());
    } else if (size.exists()) {
      scope.orClose(() -> allocate(size.size(), bytes -> gpu.space().demand(bytes, WHAT)));
    }
  }

  private void allocateAtMost(long most) {
    for (long size = most; size > 0; size = worthwhile(size - Sizes.ceilDiv(size, LEAST_STEP))) {
      try {
        allocate(size, bytes -> GpuMemory.onDevice(gpu, bytes, WHAT));
        return;
      } catch (GpuMemoryException e) {
        scope.close();
      }
    }
  }

  private long worthwhile(long size) {
    return size < rowCount / SMALLEST_SHARE ? 0 : size;
  }

  private long slotBytes() {
    return Long.BYTES + features.stream().mapToLong(StoredArray::rowBytes).sum();
  }

  long bytes() {
    return slots == 0 ? 0 : slots * slotBytes() + rowCount * CELL_BYTES;
  }

  private long allocate(long size, LongFunction<GpuMemory> memory) {
    rows =
        features.stream().map(array -> scope.own(memory.apply(size * array.rowBytes()))).toList();
    owners = scope.own(memory.apply(size * Long.BYTES)).address();
    cells = scope.own(memory.apply(rowCount * CELL_BYTES + HAND_BYTES)).address();
    hand = cells + rowCount * CELL_BYTES;
    GpuMemory.zero(cells, hand + HAND_BYTES - cells);
    slots = size;
    return size;
  }

  /** Starts again, empty and smaller. Only while no fetch is between its two halves. */
  void shrink(long neededBytes) {
    gpu.space()
        .move(
            () -> {
              long freed =
                  Math.max(Sizes.ceilDiv(slots, LEAST_STEP), 2 * neededBytes / slotBytes());
              long smaller = worthwhile(slots - freed);
              slots = 0;
              scope.close();
              allocateAtMost(smaller);
            });
  }

  /** Fills a new cache with the most frequent rows. */
  void warm(Frequencies frequencies, Source source) {
    long widest = features.stream().mapToLong(StoredArray::rowBytes).max().orElseThrow();
    int chunkRows = (int) Math.max(1, WARM_CHUNK_BYTES / Math.max(CELL_BYTES, widest));
    long[] used = {0};
    try (HostBuffer staging = new HostBuffer(Math.max(WARM_CHUNK_BYTES, widest))) {
      long host = staging.address();
      frequencies.band(
          0,
          slots,
          chunkRows,
          (begin, end, chosen, count) -> {
            for (long row = begin; row < end; row++) {
              Memory.putLong(host, row - begin, (long) frequencies.of(row) << USES_SHIFT);
            }
            for (int i = 0; i < count; i++) {
              Memory.putInt(host, 2 * (Memory.getLong(chosen, i) - begin), (int) (used[0] + i + 1));
            }
            GpuMemory.upload(host, cells + begin * CELL_BYTES, (end - begin) * CELL_BYTES);
            GpuMemory.upload(chosen, owners + used[0] * Long.BYTES, (long) count * Long.BYTES);
            for (int i = 0; i < features.size(); i++) {
              long rowBytes = features.get(i).rowBytes();
              source.read(i, chosen, count, host);
              GpuMemory.upload(host, rows.get(i).address() + used[0] * rowBytes, count * rowBytes);
            }
            used[0] += count;
          });
      Memory.putLong(host, 0, used[0]);
      GpuMemory.upload(host, hand, Long.BYTES);
      GpuMemory.awaitDefaultStream();
    }
  }

  long slots() {
    return slots;
  }

  GpuMemory rows(int feature) {
    return rows.get(feature);
  }

  /** Its part of a {@code Lookup}. */
  long[] fields() {
    return new long[] {cells, rowCount, owners, slots, hand};
  }

  @Override
  public void close() {
    slots = 0;
    scope.close();
  }
}
