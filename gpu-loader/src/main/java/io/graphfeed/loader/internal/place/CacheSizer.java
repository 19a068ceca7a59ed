package io.graphfeed.loader.internal.place;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.Policy;
import io.graphfeed.loader.internal.place.Claims.Claim;
import io.graphfeed.loader.internal.place.Layout.Cache;
import io.graphfeed.loader.internal.place.Layout.Placed;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the caches that a loader can share, or sizes new ones. A cache with no stated size takes
 * the room that is left, and exists only for data that was placed automatically.
 */
record CacheSizer(GraphDataset graph, TierOptions options, int device, Claims claims) {
  // A node's entry in the graph cache has 35 bits for a place.
  private static final long MAX_CACHED_EDGES = (1L << 35) - 1;

  private record GraphCache(int device, Cache cache) {}

  private record FeaturesKey(FeatureCaches caches) {}

  /** {@code room} is for a cache of no stated size, if there is none to share. */
  Cache forGraph(long room) {
    StoredArray indices = graph.indices();
    long tables = graph.nodeCount() * Layout.GRAPH_CACHE_BYTES_PER_NODE;
    Long asked = options.gpuGraphCache;
    long wanted = asked != null ? asked : (room - tables) / indices.rowBytes();
    long edges = Math.min(wanted, Math.min(indices.rows(), MAX_CACHED_EDGES));
    Cache own =
        edges <= 0
            ? Cache.NONE
            : new Cache(edges, tables + edges * indices.rowBytes(), asked == null);
    GraphCache chosen =
        claims
            .choices(GraphCache.class)
            .filter(other -> asked == null && other.device == device && other.cache.exists())
            .findFirst()
            .orElse(new GraphCache(device, own));
    return claims.choice(
            chosen, GraphCache.class, () -> new Claim(chosen, chosen, own.bytes(), 0, 0))
        .cache;
  }

  /** A RAM cache that another loader has put in front of this feature. */
  Optional<Cache> ramCacheOf(StoredArray array) {
    return claims
        .choices(FeatureCaches.class)
        .filter(other -> other.device() == device && other.ram().exists())
        .filter(other -> other.arrays().contains(array))
        .filter(other -> other.places().get(other.arrays().indexOf(array)) == Placement.DISK)
        .map(FeatureCaches::ram)
        .findFirst();
  }

  FeatureCaches forFeatures(List<Placed> offGpu) {
    FeatureCaches caches = existing(offGpu).orElseGet(() -> replacing(offGpu));
    if (caches.exist()) {
      FeaturesKey key = new FeaturesKey(caches);
      claims.choice(
          key,
          FeatureCaches.class,
          () -> new Claim(key, caches, caches.gpu().bytes(), caches.ram().bytes(), 0));
    }
    return caches;
  }

  /** Caches of these features that agree with everything that this loader states. */
  private Optional<FeatureCaches> existing(List<Placed> offGpu) {
    FeatureCaches wanted = sized(offGpu);
    return claims
        .choices(FeatureCaches.class)
        .filter(
            other ->
                other.device() == device
                    && other.arrays().equals(wanted.arrays())
                    && other.places().equals(wanted.places())
                    && (options.gpuCache == null || other.gpu().equals(wanted.gpu()))
                    && (options.cpuCache == null || other.ram().equals(wanted.ram()))
                    && (options.cpuCachePolicy == null
                        || !other.ram().exists()
                        || other.ramPolicy() == options.cpuCachePolicy))
        .findFirst();
  }

  /** New caches, in the place of any of the same features that no loader is using. */
  private FeatureCaches replacing(List<Placed> offGpu) {
    List<StoredArray> arrays = offGpu.stream().map(Placed::array).toList();
    if (options.gpuCache != null || options.cpuCache != null || options.cpuCachePolicy != null) {
      claims.dropIdle(
          key ->
              (key instanceof FeaturesKey claim ? claim.caches : key) instanceof FeatureCaches other
                  && other.device() == device
                  && !Collections.disjoint(other.arrays(), arrays));
    }
    FeatureCaches caches = sized(offGpu);
    claims.requireWithinLimit(caches.ram().bytes(), "the RAM cache");
    return caches;
  }

  private FeatureCaches sized(List<Placed> offGpu) {
    List<Placed> onDisk = offGpu.stream().filter(one -> one.on() == Placement.DISK).toList();
    return new FeatureCaches(
        device,
        offGpu.stream().map(Placed::array).toList(),
        offGpu.stream().map(Placed::on).toList(),
        device == Planner.CPU_DEVICE ? Cache.NONE : size(offGpu, options.gpuCache, Placement.GPU),
        size(onDisk, options.cpuCache, Placement.PINNED),
        requireNonNullElse(options.cpuCachePolicy, CachePolicy.LOOKAHEAD));
  }

  private Cache size(List<Placed> behind, @Nullable CacheSize asked, Placement memory) {
    if (behind.isEmpty() || (asked == null && behind.stream().noneMatch(Placed::automatic))) {
      return Cache.NONE;
    }
    List<StoredArray> arrays = behind.stream().map(Placed::array).toList();
    long amount = asked == null ? claims.room(memory) : asked.amount();
    long wanted =
        asked == null || asked.inBytes()
            ? (amount - graph.nodeCount() * Policy.BYTES_PER_ROW) / FeatureCaches.slotBytes(arrays)
            : amount;
    long slots = Math.min(wanted, Math.min(graph.nodeCount(), Policy.MAX_SLOTS));
    return slots <= 0
        ? Cache.NONE
        : new Cache(slots, FeatureCaches.bytes(arrays, slots), asked == null);
  }
}
