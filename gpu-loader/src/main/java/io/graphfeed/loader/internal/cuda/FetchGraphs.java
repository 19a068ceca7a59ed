package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.place.Layout;
import java.util.List;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * A batch's features in GPU memory, for up to a number of nodes, and the CUDA graphs that fill
 * them. That is one graph, or two where the host must serve the misses in between.
 */
final class FetchGraphs {
  /** The second half of a fetch. */
  record Served(HostService host, Replay delivery) {}

  final long capacity;
  final List<GpuMemory> features;
  final Replay first;
  final @Nullable Served served;

  private final CudaBackend backend;
  private final FetchRequest request;
  private final CacheLookup lookup;

  FetchGraphs(CudaBackend backend, Scope owner, FetchRequest request, long capacity) {
    Gpu gpu = backend.gpu;
    this.backend = backend;
    this.request = request;
    this.capacity = capacity;
    features =
        backend.recipe.features().stream()
            .map(array -> owner.own(gpu.space().demand(capacity * array.rowBytes(), "a batch")))
            .toList();
    boolean wideIds = backend.recipe.idType() == DType.INT64;
    lookup = new CacheLookup(gpu, owner, backend.lane.gpuCache, request, wideIds, capacity);
    HostService host =
        backend.hostServes() ? new HostService(backend, owner, lookup, capacity) : null;
    first = new Replay(gpu, owner, stream -> queueFirst(host, stream));
    served =
        host == null
            ? null
            : new Served(host, new Replay(gpu, owner, stream -> queueDelivery(host, stream)));
  }

  private void queueFirst(@Nullable HostService host, CUstream stream) {
    request.uploadAsync(stream);
    lookup.queue(stream);
    request.downloadAsync(stream);
    if (host == null) {
      queueDelivery(null, stream);
    } else {
      host.queueQuestion(stream);
    }
  }

  private void queueDelivery(@Nullable HostService host, CUstream stream) {
    if (host != null) {
      host.queueAnswers(stream);
    }
    List<Layout.Placed> placed = backend.layout().features();
    for (int i = 0, cached = 0; i < placed.size(); i++) {
      StoredArray array = placed.get(i).array();
      GpuMemory batch = features.get(i);
      if (placed.get(i).on() == Placement.GPU) {
        lookup.allRows().queue(backend.sources.of(array), batch, array.rowBytes(), stream);
        continue;
      }
      if (host != null && placed.get(i).on() != Placement.PINNED) {
        host.queueMisses(array, batch, stream);
      } else {
        lookup
            .missesToBatch()
            .fromRows(lookup.missedRows())
            .queue(backend.sources.of(array), batch, array.rowBytes(), stream);
      }
      lookup.queueHitsAndStores(cached++, batch, array.rowBytes(), stream);
    }
  }
}
