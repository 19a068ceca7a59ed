package io.graphfeed.loader.internal.cuda.fetch;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.CudaBackend;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * The CUDA graphs that fetch a batch's features, for up to a number of rows in each group. One
 * looks the rows up and another moves them, unless all features are in GPU memory.
 */
final class FetchGraphs {
  final List<CacheLookup> lookups;

  /** Null if the delivery does its work too. */
  final @Nullable CudaGraph lookup;

  /** Null unless the host must serve the misses between the two graphs. */
  final @Nullable HostMissService host;

  final CudaGraph delivery;

  private final CudaBackend backend;
  private final FetchRequest request;
  private final long mostRows;

  FetchGraphs(CudaBackend backend, Scope owner, FetchRequest request, long[] capacities) {
    Gpu gpu = backend.gpu;
    this.backend = backend;
    this.request = request;
    mostRows = Arrays.stream(capacities).max().orElseThrow();
    lookups =
        IntStream.range(0, capacities.length)
            .mapToObj(group -> new CacheLookup(backend, owner, request, group, capacities[group]))
            .toList();
    host = backend.hostServes() ? new HostMissService(backend, owner, lookups) : null;
    boolean allOnGpu = backend.layout().caches().sources().isEmpty();
    lookup = allOnGpu ? null : new CudaGraph(gpu, owner, this::queueLookup);
    delivery = new CudaGraph(gpu, owner, this::queueDelivery);
  }

  /** While they are idle; see {@link CudaGraph#record}. */
  void record() {
    if (lookup != null) {
      lookup.record();
    }
    delivery.record();
  }

  private void queueLookup(CUstream stream) {
    request.uploadAsync(stream);
    lookups.forEach(group -> group.queueEmptyBuckets(stream));
    boolean unified = backend.lane.unified != null;
    boolean swaps = !unified && backend.lane.gpuCache.bytes() > 0;
    if (swaps) {
      request.launchAsync("start_lookup", mostRows, stream);
      request.launchAsync("announce_rows", mostRows, stream);
    }
    request.launchAsync(unified ? "locate_rows" : "look_up_rows", mostRows, stream);
    if (lookups.stream().anyMatch(CacheLookup::sorts)) {
      request.launchAsync("sum_buckets", 1, stream);
      request.launchAsync("list_misses", mostRows, stream);
    }
    if (swaps) {
      request.launchAsync("rank_residents", 2 * mostRows, stream);
      request.launchAsync("choose_swaps", 1, stream);
      request.launchAsync("evict_rows", 2 * mostRows, stream);
      request.launchAsync("admit_rows", mostRows, stream);
    }
    if (host != null) {
      request.launchAsync("ask_host", mostRows, stream);
    }
    request.downloadAsync(stream);
  }

  private void queueDelivery(CUstream stream) {
    if (lookup == null) {
      queueLookup(stream);
    }
    if (backend.lane.ramCache != null) {
      request.launchAsync("take_answers", mostRows, stream);
    }
    List<PlacementPlan.Placed> placed = backend.layout().features();
    for (int i = 0, source = 0; i < placed.size(); i++) {
      StoredArray array = placed.get(i).array();
      CacheLookup rows = lookups.get(placed.get(i).group());
      GatherKernel.Feature feature =
          new GatherKernel.Feature(
              request.featureCell(i),
              array.rowBytes(),
              array.dtype(),
              backend.recipe.plan.dtypeOf(array));
      if (placed.get(i).on() == Placement.GPU) {
        rows.allRows().queue(backend.sources.of(array), feature, stream);
        continue;
      }
      rows.queueHits(source, feature, stream);
      if (placed.get(i).on() == Placement.PINNED) {
        rows.missedRows(source).queue(backend.sources.of(array), feature, stream);
      } else {
        requireNonNull(host).queueMisses(source, feature, stream);
      }
      source++;
    }
  }
}
