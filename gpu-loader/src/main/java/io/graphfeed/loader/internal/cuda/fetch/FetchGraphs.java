package io.graphfeed.loader.internal.cuda.fetch;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.driver.CudaGraph;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.Arrays;
import java.util.Iterator;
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

  /** Null if all features are in GPU memory; the delivery then includes the lookup. */
  final @Nullable CudaGraph lookup;

  /** Null unless the host must serve the misses between the two graphs. */
  final @Nullable HostMissService host;

  final CudaGraph delivery;

  private final FetchContext context;
  private final FetchRequest request;
  private final long mostRows;

  FetchGraphs(FetchContext context, Scope owner, FetchRequest request, long[] capacities) {
    Gpu gpu = context.gpu();
    this.context = context;
    this.request = request;
    mostRows = Arrays.stream(capacities).max().orElseThrow();
    lookups =
        IntStream.range(0, capacities.length)
            .mapToObj(group -> new CacheLookup(context, owner, request, group, capacities[group]))
            .toList();
    FeatureCaches caches = context.placement().caches();
    host = caches.servedByHost() ? new HostMissService(context, owner, lookups) : null;
    boolean allOnGpu = caches.features().isEmpty();
    lookup = allOnGpu ? null : new CudaGraph(gpu, owner, this::queueLookup);
    delivery = new CudaGraph(gpu, owner, this::queueDelivery);
  }

  /** Call it only while they are idle; see {@link CudaGraph#record}. */
  void record() {
    if (lookup != null) {
      lookup.record();
    }
    delivery.record();
  }

  private void queueLookup(CUstream stream) {
    request.uploadAsync(stream);
    lookups.forEach(group -> group.queueEmptyBuckets(stream));
    boolean unified = context.queue().unified != null;
    boolean swaps = !unified && context.queue().gpuCache.bytes() > 0;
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
    if (context.queue().ramCache != null) {
      request.launchAsync("take_answers", mostRows, stream);
    }
    List<PlacementPlan.Placed> placed = context.placement().features();
    Iterator<HostFeature> offGpu = context.placement().caches().features().iterator();
    for (int i = 0; i < placed.size(); i++) {
      StoredArray array = placed.get(i).array();
      CacheLookup rows = lookups.get(placed.get(i).group());
      DType delivered = context.recipe().plan.dtypeOf(array);
      GatherKernel.Feature target =
          new GatherKernel.Feature(
              request.targetPointer(i), array.rowBytes(), array.dtype(), delivered);
      if (placed.get(i).on() == Placement.GPU) {
        rows.allRows().queue(context.resident().of(array), target, stream);
        continue;
      }
      HostFeature feature = offGpu.next();
      rows.queueHits(feature, target, stream);
      if (feature.servedByHost()) {
        requireNonNull(host).queueMisses(feature, target, stream);
      } else {
        rows.missedRows(feature).queue(context.resident().of(array), target, stream);
      }
    }
  }
}
