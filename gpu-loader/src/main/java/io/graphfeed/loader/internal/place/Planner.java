package io.graphfeed.loader.internal.place;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.SharedResources;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.cache.Policy;
import io.graphfeed.loader.internal.place.Layout.Cache;
import io.graphfeed.loader.internal.place.Layout.Placed;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one {@link Layout}. The graph chooses first, then each feature, and caches get what is
 * left.
 *
 * <p>Each choice is recorded with the dataset as a claim. A later loader follows the claims that it
 * finds, so that there is one copy of everything, and has only the RAM that they leave.
 */
public final class Planner {
  /** The GPU graph cache's directory entry. */
  public static final int GRAPH_CACHE_BYTES_PER_NODE = 8;

  // That entry has 35 bits for a place.
  private static final long MAX_CACHED_EDGES = (1L << 35) - 1;
  private static final int CPU_DEVICE = -1;
  private static final List<Placement> CPU_CHOICES = List.of(Placement.CPU, Placement.DISK);

  private record ArrayKey(int device, StoredArray array, Placement on) {}

  private record CacheKey(
      int device, Object tier, List<StoredArray> arrays, @Nullable Object asked) {}

  private record Claim(long size, long bytes, boolean inRam) implements AutoCloseable {
    @Override
    public void close() {}
  }

  private final BatchRecipe recipe;
  private final TierOptions options;
  private final SharedResources.Lease shared;
  private final int device;
  private long gpuRoom;
  private long ramRoom;

  private Planner(
      BatchRecipe recipe,
      TierOptions options,
      SharedResources.Lease shared,
      int device,
      long gpuRoom) {
    this.recipe = recipe;
    this.options = options;
    this.shared = shared;
    this.device = device;
    this.gpuRoom = gpuRoom;
  }

  /** Call it, and make the copies, within {@code shared.atomically}. */
  public static Layout forCpu(
      BatchRecipe recipe, TierOptions options, SharedResources.Lease shared, int batches) {
    return new Planner(recipe, options, shared, CPU_DEVICE, 0).plan(batches);
  }

  /** As {@link #forCpu}. {@code gpuRoom} is the GPU memory that automatic choices may take. */
  public static Layout forGpu(
      BatchRecipe recipe,
      TierOptions options,
      SharedResources.Lease shared,
      int batches,
      int ordinal,
      long gpuRoom) {
    return new Planner(recipe, options, shared, ordinal, gpuRoom).plan(batches);
  }

  private Layout plan(int batches) {
    long budget = options.ramBudget != null ? options.ramBudget : RamBudget.of(recipe, batches);
    ramRoom =
        budget
            - shared.all(Claim.class).stream().filter(Claim::inRam).mapToLong(Claim::bytes).sum();
    List<Placed> graph = placeGraph();
    // A cache of a stated size takes its room before the features that could also use it.
    boolean graphPinned = graph.get(0).on() == Placement.PINNED;
    Cache graphCache = graphPinned && options.gpuGraphCache != null ? graphCache(0) : Cache.NONE;
    List<Placed> features = new ArrayList<>();
    for (int i = 0; i < recipe.features().size(); i++) {
      features.add(placeFeature(recipe.featureNames().get(i), recipe.features().get(i)));
    }
    List<Placed> offGpu = features.stream().filter(f -> f.on() != Placement.GPU).toList();
    List<Placed> onDisk = features.stream().filter(f -> f.on() == Placement.DISK).toList();
    if (graphPinned && options.gpuGraphCache == null && graph.get(0).automatic()) {
      graphCache = graphCache(offGpu.isEmpty() ? gpuRoom : gpuRoom / 2);
    }
    CachePolicy policy = requireNonNullElse(options.cpuCachePolicy, CachePolicy.LOOKAHEAD);
    return new Layout(
        graph,
        List.copyOf(features),
        onGpu() ? featureCache(Placement.GPU, offGpu, options.gpuCache, gpuRoom) : Cache.NONE,
        featureCache(policy, onDisk, options.cpuCache, ramRoom),
        graphCache,
        policy);
  }

  private boolean onGpu() {
    return device != CPU_DEVICE;
  }

  private List<Placed> placeGraph() {
    List<StoredArray> arrays =
        Stream.of(
                recipe.dataset().indptr(),
                recipe.dataset().indices(),
                recipe.seeds(),
                recipe.labels())
            .filter(Objects::nonNull)
            .toList();
    long bytes = arrays.stream().mapToLong(StoredArray::bytes).sum();
    List<Placement> choices =
        !onGpu()
            ? List.of(Placement.CPU)
            : requireNonNullElse(options.gpuGraphCache, 0L) > 0
                ? List.of(Placement.PINNED, Placement.CPU)
                : List.of(Placement.GPU, Placement.PINNED, Placement.CPU);
    boolean automatic = options.graphOn == Placement.AUTO;
    Placement on = automatic ? choose(choices, arrays.get(0), bytes) : options.graphOn;
    return arrays.stream().map(array -> claim(array, on, automatic)).toList();
  }

  private Placed placeFeature(String name, StoredArray array) {
    Placement asked = options.placementOf(name);
    if (asked != Placement.AUTO) {
      return claim(array, asked, false);
    }
    // Asking for a cache is asking for the features to be behind it.
    if (options.cpuCache != null) {
      return claim(array, Placement.DISK, false);
    }
    List<Placement> choices =
        !onGpu()
            ? CPU_CHOICES
            : options.gpuCache != null && options.gpuCache.amount() > 0
                ? List.of(Placement.PINNED, Placement.DISK)
                : List.of(Placement.GPU, Placement.PINNED, Placement.DISK);
    return claim(array, choose(choices, array, array.bytes()), true);
  }

  /** The first choice that is already claimed or has room, or else the last. */
  private Placement choose(List<Placement> choices, StoredArray array, long bytes) {
    return Stream.concat(
            choices.stream()
                .filter(
                    on -> on != Placement.DISK && shared.exists(new ArrayKey(device, array, on))),
            choices.stream().filter(on -> bytes <= (on == Placement.GPU ? gpuRoom : ramRoom)))
        .findFirst()
        .orElse(choices.get(choices.size() - 1));
  }

  private Placed claim(StoredArray array, Placement on, boolean automatic) {
    boolean resident = on != Placement.DISK && (on != Placement.CPU || array.bytes() <= ramRoom);
    Claim claim =
        claim(
            new ArrayKey(device, array, on),
            () -> new Claim(0, resident ? array.bytes() : 0, on != Placement.GPU));
    return new Placed(array, on, automatic, on == Placement.CPU && claim.bytes < array.bytes());
  }

  private Claim claim(Object key, Supplier<Claim> size) {
    return shared.get(
        key,
        Claim.class,
        () -> {
          Claim claim = size.get();
          ramRoom -= claim.inRam ? claim.bytes : 0;
          gpuRoom -= claim.inRam ? 0 : claim.bytes;
          return claim;
        });
  }

  private Cache featureCache(
      Object tier, List<Placed> behind, @Nullable CacheSize asked, long room) {
    if (behind.isEmpty() || (asked == null && behind.stream().noneMatch(Placed::automatic))) {
      return Cache.NONE;
    }
    List<StoredArray> arrays = behind.stream().map(Placed::array).toList();
    long nodes = recipe.dataset().nodeCount();
    long tables = nodes * Policy.BYTES_PER_ROW;
    long wanted =
        asked != null && !asked.inBytes()
            ? asked.amount()
            : ((asked == null ? room : asked.amount()) - tables) / slotBytes(behind);
    long slots = Math.max(0, Math.min(wanted, Math.min(nodes, Policy.MAX_SLOTS)));
    Claim claim =
        claim(
            new CacheKey(device, tier, arrays, asked),
            () -> new Claim(slots, cacheBytes(behind, slots), tier != Placement.GPU));
    return new Cache(claim.size, claim.bytes, asked == null);
  }

  static long cacheBytes(List<Placed> behind, long slots) {
    return slots == 0
        ? 0
        : behind.get(0).array().rows() * Policy.BYTES_PER_ROW + slots * slotBytes(behind);
  }

  private static long slotBytes(List<Placed> behind) {
    return Policy.BYTES_PER_SLOT + behind.stream().mapToLong(one -> one.array().rowBytes()).sum();
  }

  private Cache graphCache(long room) {
    StoredArray indices = recipe.dataset().indices();
    long tables = recipe.dataset().nodeCount() * GRAPH_CACHE_BYTES_PER_NODE;
    Long asked = options.gpuGraphCache;
    long wanted = asked != null ? asked : (room - tables) / indices.rowBytes();
    long edges = Math.max(0, Math.min(wanted, Math.min(indices.rows(), MAX_CACHED_EDGES)));
    Claim claim =
        claim(
            new CacheKey(device, Placement.GPU, List.of(indices), asked),
            () -> new Claim(edges, edges == 0 ? 0 : tables + edges * indices.rowBytes(), false));
    return new Cache(claim.size, claim.bytes, asked == null);
  }
}
