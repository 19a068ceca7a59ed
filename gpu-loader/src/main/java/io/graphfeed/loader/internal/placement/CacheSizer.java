package io.graphfeed.loader.internal.placement;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import io.graphfeed.loader.internal.placement.MemoryReservations.Claim;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Group;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the caches that a loader can share, or sizes new ones. A cache with no stated size takes
 * the room that is left, and exists only for data that was placed automatically.
 */
record CacheSizer(
    GraphDataset graph, TierOptions options, GpuBudgets gpus, MemoryReservations claims) {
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
        claims
            .choices(GraphCache.class)
            .filter(
                other ->
                    asked == null && other.gpus.equals(gpus.ordinals()) && other.cache.exists())
            .filter(other -> other.arrays.equals(arrays))
            .findFirst()
            .orElse(new GraphCache(gpus.ordinals(), arrays, own));
    return claims.choice(
            chosen, GraphCache.class, () -> new Claim(chosen, chosen, own.bytes(), 0, 0))
        .cache;
  }

  /** A RAM cache that another loader has put in front of this feature. */
  Optional<Cache> ramCacheOf(StoredArray array) {
    return claims
        .choices(FeatureCaches.class)
        .filter(other -> other.gpus().equals(gpus.ordinals()) && other.ram().exists())
        .filter(
            other ->
                other.sources().stream()
                    .anyMatch(one -> one.array() == array && one.on() == Placement.DISK))
        .map(FeatureCaches::ram)
        .findFirst();
  }

  FeatureCaches forFeatures(List<Placed> offGpu, List<Group> groups) {
    List<Long> traffic =
        offGpu.stream()
            .map(Placed::group)
            .distinct()
            .map(group -> CacheBudgetSplit.traffic(graph, groups.get(group).features()))
            .toList();
    FeatureCaches caches =
        existing(sized(offGpu, traffic)).orElseGet(() -> replacing(offGpu, traffic));
    if (caches.exist()) {
      FeatureCaches.Key key = caches.key(Claim.class);
      claims.choice(
          key,
          FeatureCaches.class,
          () -> new Claim(key, caches, caches.gpu().bytes(), caches.ramBytes(), 0));
    }
    return caches;
  }

  /** Caches of these features that agree with everything that this loader states. */
  private Optional<FeatureCaches> existing(FeatureCaches wanted) {
    return claims
        .choices(FeatureCaches.class)
        .filter(
            other ->
                other.gpus().equals(gpus.ordinals())
                    && other.sources().equals(wanted.sources())
                    && (options.gpuCache == null || other.gpu().equals(wanted.gpu()))
                    && (options.cpuCache == null || other.ram().equals(wanted.ram()))
                    && (options.cpuCachePolicy == null
                        || !other.ram().exists()
                        || other.ramPolicy() == options.cpuCachePolicy))
        .findFirst();
  }

  /** New caches, in the place of any of the same features that no loader is using. */
  private FeatureCaches replacing(List<Placed> offGpu, List<Long> traffic) {
    List<StoredArray> arrays = offGpu.stream().map(Placed::array).toList();
    if (options.gpuCache != null || options.cpuCache != null || options.cpuCachePolicy != null) {
      claims.dropIdle(
          key ->
              key instanceof FeatureCaches.Key other
                  && gpus.overlap(other.caches().gpus())
                  && !Collections.disjoint(other.arrays(), arrays));
    }
    FeatureCaches caches = sized(offGpu, traffic);
    claims.requireWithinLimit(caches.ramBytes(), "the RAM cache");
    return caches;
  }

  private FeatureCaches sized(List<Placed> offGpu, List<Long> traffic) {
    List<Placed> onDisk = offGpu.stream().filter(one -> one.on() == Placement.DISK).toList();
    long ramRoom = ramIsUnpinnable() ? 0 : claims.privateRoom() / gpusWithNoCaches(sources(offGpu));
    return new FeatureCaches(
        gpus.ordinals(),
        sources(offGpu),
        onGpus(offGpu, traffic),
        size(onDisk, traffic, options.cpuCache, ramRoom),
        requireNonNullElse(options.cpuCachePolicy, CachePolicy.LOOKAHEAD));
  }

  boolean ramIsUnpinnable() {
    return gpus.ordinals().stream().map(PinRefusal::ramCache).anyMatch(claims::exists);
  }

  /** Those of the process's GPUs that the RAM must still be divided among. */
  private long gpusWithNoCaches(List<Source> sources) {
    Set<Integer> waiting = new HashSet<>(gpus.ordinals().isEmpty() ? List.of() : options.gpus);
    claims
        .choices(FeatureCaches.class)
        .filter(other -> other.sources().equals(sources))
        .forEach(other -> waiting.removeAll(other.gpus()));
    return Math.max(1, Math.max(gpus.ordinals().size(), waiting.size()));
  }

  // All have the same arrays, and a GPU with more room than the least gives it to the cache.
  private List<Cache> onGpus(List<Placed> offGpu, List<Long> traffic) {
    long left = claims.room(Placement.GPU) - gpus.least();
    List<Cache> parts =
        gpus.bytes().stream()
            .map(own -> size(offGpu, traffic, options.gpuCache, left + own))
            .toList();
    Cache largest = parts.stream().max(Comparator.comparingLong(Cache::bytes)).orElse(Cache.NONE);
    return parts.stream().map(part -> withinGroupsOf(largest, part, sources(offGpu))).toList();
  }

  private static Cache withinGroupsOf(Cache largest, Cache part, List<Source> sources) {
    List<Long> slots =
        IntStream.range(0, part.sizes().size())
            .mapToObj(group -> largest.size(group) > 0 ? part.size(group) : 0)
            .toList();
    return CacheBudgetSplit.cacheOf(sources, slots, part.automatic());
  }

  private Cache size(
      List<Placed> behind, List<Long> traffic, @Nullable CacheSize asked, long room) {
    if (asked == null && behind.stream().noneMatch(Placed::automatic)) {
      return Cache.NONE;
    }
    CacheSize budget = asked != null ? asked : CacheSize.bytes(Math.max(0, room));
    List<Source> sources = sources(behind);
    return CacheBudgetSplit.cacheOf(
        sources, CacheBudgetSplit.slots(sources, traffic, budget), asked == null);
  }

  private static List<Source> sources(List<Placed> features) {
    return features.stream().map(one -> new Source(one.array(), one.on(), one.group())).toList();
  }
}
