package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.dataset.internal.disk.DiskArray;
import io.graphfeed.loader.internal.cache.Frequencies;
import io.graphfeed.loader.internal.cache.RamCache;
import io.graphfeed.loader.internal.cache.Turns;
import io.graphfeed.loader.internal.cache.Warmup;
import io.graphfeed.loader.internal.cache.Window;
import io.graphfeed.loader.internal.place.Layout;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * A stream for fetches, with the caches that they pass through. Loaders that share caches share all
 * this, since the stream's order is what keeps a slot's reads and writes apart, in both caches.
 *
 * <p>Lookups are queued under this object's lock. Where the host serves the misses, each fetch then
 * takes the RAM cache, and later queues its copies, in the same order.
 */
final class FetchLane implements AutoCloseable {
  final CUstream stream;
  final GpuRowCache gpuCache;
  final Window window = new Window();
  final @Nullable RamCache ramCache;

  /** The RAM cache's slots, pinned. Kernels read and fill them. */
  final List<GpuMemory> ramRows;

  final Turns ramLookups = new Turns();
  final Turns deliveries = new Turns();
  final Warmup warmup;

  private final Gpu gpu;
  private final Scope scope;

  /** {@code sources} opens a reader of the features that are not on the GPU. */
  FetchLane(
      Gpu gpu, Layout layout, List<DiskArray> onDisk, WarmSource.Factory sources, Scope scope) {
    this.gpu = gpu;
    this.scope = scope;
    stream = Queues.stream(gpu, scope, false);
    List<StoredArray> cached = layout.featuresOffGpu().stream().map(Layout.Placed::array).toList();
    long rowCount = layout.graph().get(0).array().rows() - 1;
    gpuCache = scope.own(new GpuRowCache(gpu, cached, rowCount, layout.caches().gpu()));
    RamCache ram =
        layout.caches().ram().exists()
            ? scope.own(
                new RamCache(
                    onDisk, layout.caches().ramPolicy(), (int) layout.caches().ram().size()))
            : null;
    ramCache = ram;
    ramRows =
        ram == null
            ? List.of()
            : IntStream.range(0, onDisk.size())
                .mapToObj(i -> scope.own(GpuMemory.pinning(gpu, ram.rows(i))))
                .toList();
    warmup = new Warmup(deliveries, frequencies -> warm(frequencies, sources));
    if (layout.caches().gpu().automatic()) {
      scope.own(gpu.space().offer(() -> deliveries.failed() ? 0 : gpuCache.bytes(), this::shrink));
    }
  }

  private synchronized void warm(Frequencies frequencies, WarmSource.Factory sources) {
    if (gpuCache.slots() > 0) {
      try (Gpu.Entered unused = gpu.enter();
          WarmSource source = sources.open()) {
        gpuCache.warm(frequencies, source);
      }
    }
    if (ramCache != null) {
      ramCache.warm(frequencies, gpuCache.slots());
    }
  }

  private synchronized void shrink(long neededBytes) {
    if (gpuCache.slots() > 0) {
      deliveries.drain();
      gpuCache.shrink(neededBytes);
    }
  }

  void fail(Throwable cause) {
    ramLookups.fail(cause);
    deliveries.fail(cause);
  }

  @Override
  public synchronized void close() {
    scope.close();
  }
}
