package io.graphfeed.loader.internal.placement;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.RowSpan;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.MemoryReservations.Reservation;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Group;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import io.graphfeed.loader.internal.shard.ShardedArray;
import io.graphfeed.loader.internal.shard.Sharding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the caches that a loader can share, or sizes new ones. A cache with no stated size takes
 * the room that is left, and exists only for data that was placed automatically.
 */
record CacheSizer(
    GraphDataset graph,
    Sharding sharding,
    TierOptions options,
    GpuBudgets gpus,
    MemoryReservations reservations) {
  // A node's entry in the graph cache has 35 bits for a place.
  private static final long MAX_CACHED_EDGES = (1L << 35) - 1;

  private record GraphCache(List<Integer> gpus, SamplingArrays.Edges arrays, Cache cache) {}

  /** {@code room} is for a cache of no stated size, if there is none to share. */
  Cache forGraph(SamplingArrays.Edges arrays, long room) {
    long tables = graph.nodeCount() * PlacementPlan.GRAPH_CACHE_BYTES_PER_NODE;
    Long asked = options.gpuGraphCache;
    long wanted = asked != null ? asked : (room - tables) / arrays.bytesPerEdge();
    long edges = Math.min(wanted, Math.min(graph.edgeCount(), MAX_CACHED_EDGES));
    Cache own =
        edges <= 0
            ? Cache.NONE
            : new Cache(List.of(edges), tables + edges * arrays.bytesPerEdge(), asked == null);
    GraphCache chosen =
        reservations
            .choices(GraphCache.class)
            .filter(other -> asked == null && other.cache.exists() && other.arrays.equals(arrays))
            .filter(other -> other.gpus.equals(gpus.ordinals()))
            .findFirst()
            .orElse(new GraphCache(gpus.ordinals(), arrays, own));
    reservations.reserve(new Reservation(chosen, chosen, own.bytes(), 0, 0, 0));
    return chosen.cache;
  }

  /** A RAM cache that another loader has put in front of this feature. */
  Optional<Cache> ramCacheOf(StoredArray array) {
    return onSameGpus()
        .filter(
            other ->
                other.features().stream()
                    .anyMatch(f -> f.array().equals(array) && f.on() == Placement.DISK))
        .map(FeatureCaches::ram)
        .filter(Cache::exists)
        .findFirst();
  }

  private Stream<FeatureCaches> onSameGpus() {
    return reservations
        .choices(FeatureCaches.class)
        .filter(one -> one.gpus().equals(gpus.ordinals()));
  }

  /** {@code traffic} gives the rows that batches want from each of the recipe's groups. */
  FeatureCaches forFeatures(List<Placed> offGpu, List<Group> groups, Supplier<List<Long>> traffic) {
    FeatureCaches caches = existing(offGpu).orElseGet(() -> divided(offGpu, groups, traffic));
    if (caches.exist()) {
      Object key = caches.key(Reservation.class);
      reservations.reserve(
          new Reservation(key, caches, caches.gpu().bytes(), caches.ramBytes(), 0, 0));
    }
    return caches;
  }

  /** Caches of these features that agree with everything that this loader states. */
  private Optional<FeatureCaches> existing(List<Placed> offGpu) {
    return onSameGpus().filter(other -> agree(other, sized(offGpu, other.traffic()))).findFirst();
  }

  private boolean agree(FeatureCaches other, FeatureCaches wanted) {
    CachePolicy policy = options.cpuCachePolicy;
    return other.features().equals(wanted.features())
        && (options.gpuCache == null || other.gpu().equals(wanted.gpu()))
        && (options.cpuCache == null || other.ram().equals(wanted.ram()))
        && (policy == null || !other.ram().exists() || other.ramPolicy() == policy);
  }

  /** New caches. The traffic is measured only if groups compete for one. */
  private FeatureCaches divided(
      List<Placed> offGpu, List<Group> groups, Supplier<List<Long>> traffic) {
    List<Integer> cached = offGpu.stream().map(Placed::group).distinct().toList();
    FeatureCaches even = replacing(offGpu, Collections.nCopies(cached.size(), 1L));
    if (cached.size() < 2 || !even.exist()) {
      return even;
    }
    List<Long> rows = traffic.get();
    // A group that no sampled batch reached still gets what the others leave.
    return replacing(
        offGpu, cached.stream().map(i -> 1 + rows.get(groups.get(i).inRecipe())).toList());
  }

  /** New caches, in the place of any of the same features that no loader is using. */
  private FeatureCaches replacing(List<Placed> offGpu, List<Long> traffic) {
    List<StoredArray> arrays = offGpu.stream().map(Placed::array).toList();
    if (options.gpuCache != null || options.cpuCache != null || options.cpuCachePolicy != null) {
      reservations.dropIdle(
          key ->
              key instanceof FeatureCaches.Key other
                  && gpus.overlap(other.caches().gpus())
                  && !Collections.disjoint(other.arrays(), arrays));
    }
    FeatureCaches caches = sized(offGpu, traffic);
    reservations.requireWithinLimit(caches.ramBytes(), "the RAM cache");
    return caches;
  }

  private FeatureCaches sized(List<Placed> offGpu, List<Long> traffic) {
    List<HostFeature> features = new ArrayList<>();
    for (Placed one : offGpu) {
      ShardedArray shard = sharding.features().get(one.array());
      RowSpan own = shard == null ? RowSpan.NONE : new RowSpan(shard.first(), shard.end());
      features.add(new HostFeature(features.size(), one.array(), one.on(), one.group(), own));
    }
    Predicate<HostFeature> automatic = feature -> offGpu.get(feature.index()).automatic();
    List<HostFeature> behindRam = features.stream().filter(HostFeature::behindRamCache).toList();
    long ramRoom = ramIsUnpinnable() ? 0 : reservations.privateRoom() / gpusWithNoCaches(features);
    // All GPUs have the same arrays, so one with more room than the least gives it to its cache.
    long left = reservations.room(Placement.GPU) - gpus.least();
    List<Cache> onGpus =
        gpus.bytes().stream()
            .map(
                own ->
                    size(
                        features,
                        automatic,
                        traffic,
                        options.gpuCache,
                        left + own,
                        /* inRam= */ false))
            .toList();
    return new FeatureCaches(
        gpus.ordinals(),
        List.copyOf(features),
        withinGroupsOfLargest(onGpus, features),
        size(behindRam, automatic, traffic, options.cpuCache, ramRoom, /* inRam= */ true),
        requireNonNullElse(options.cpuCachePolicy, CachePolicy.LOOKAHEAD),
        traffic);
  }

  boolean ramIsUnpinnable() {
    return gpus.ordinals().stream().map(PinRefusal::ramCache).anyMatch(reservations::exists);
  }

  /** The number of the process's GPUs that the RAM must still be divided among. */
  private long gpusWithNoCaches(List<HostFeature> features) {
    Set<Integer> waiting = new HashSet<>(gpus.ordinals().isEmpty() ? List.of() : options.gpus);
    reservations
        .choices(FeatureCaches.class)
        .filter(other -> other.features().equals(features))
        .forEach(other -> waiting.removeAll(other.gpus()));
    return Math.max(1, Math.max(gpus.ordinals().size(), waiting.size()));
  }

  /** Takes from each cache the groups for which the largest has no slots. */
  private static List<Cache> withinGroupsOfLargest(List<Cache> caches, List<HostFeature> features) {
    Cache largest = caches.stream().max(Comparator.comparingLong(Cache::bytes)).orElse(Cache.NONE);
    List<Cache> narrowed = new ArrayList<>();
    for (Cache cache : caches) {
      List<Long> slots =
          IntStream.range(0, cache.sizes().size())
              .mapToObj(group -> largest.size(group) > 0 ? cache.size(group) : 0)
              .toList();
      narrowed.add(
          CacheBudgetSplit.cacheOf(features, slots, cache.automatic(), /* inRam= */ false));
    }
    return List.copyOf(narrowed);
  }

  private static Cache size(
      List<HostFeature> behind,
      Predicate<HostFeature> automatic,
      List<Long> traffic,
      @Nullable CacheSize asked,
      long room,
      boolean inRam) {
    if (asked == null && behind.stream().noneMatch(automatic)) {
      return Cache.NONE;
    }
    CacheSize budget = asked != null ? asked : CacheSize.bytes(Math.max(0, room));
    return CacheBudgetSplit.cacheOf(
        behind, CacheBudgetSplit.slots(behind, traffic, budget, inRam), asked == null, inRam);
  }
}
