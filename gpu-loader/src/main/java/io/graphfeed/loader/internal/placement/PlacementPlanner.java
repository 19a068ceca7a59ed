package io.graphfeed.loader.internal.placement;

import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.placement.MemoryReservations.Claim;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Group;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes one {@link PlacementPlan}. The graph chooses first, then each feature, and caches get what
 * is left. A later loader follows the choices that it finds, so that there is one copy of
 * everything.
 */
public final class PlacementPlanner {
  private record ArrayKey(List<Integer> gpus, StoredArray array, Placement on)
      implements SharedResources.ArraysKey {
    @Override
    public List<StoredArray> arrays() {
      return List.of(array);
    }
  }

  private final BatchRecipe recipe;
  private final TierOptions options;
  private final List<Integer> gpus;
  private final MemoryReservations claims;
  private final CacheSizer caches;

  private PlacementPlanner(
      BatchRecipe recipe, TierOptions options, GpuBudgets rooms, MemoryReservations claims) {
    this.recipe = recipe;
    this.options = options;
    this.gpus = rooms.ordinals();
    this.claims = claims;
    this.caches = new CacheSizer(recipe.dataset(), options, rooms, claims);
  }

  /** Call it, and make the copies, within {@code shared.atomically}. */
  public static PlacementPlan forCpu(
      BatchRecipe recipe, TierOptions options, SharedResources.Lease shared, RamBudget ram) {
    return forGpu(recipe, options, shared, ram, GpuBudgets.NONE);
  }

  /** As {@link #forCpu}. GPUs that pool their cache get the same layout. */
  public static PlacementPlan forGpu(
      BatchRecipe recipe,
      TierOptions options,
      SharedResources.Lease shared,
      RamBudget ram,
      GpuBudgets rooms) {
    return new PlacementPlanner(
            recipe, options, rooms, new MemoryReservations(shared, ram, rooms.least()))
        .plan();
  }

  private PlacementPlan plan() {
    List<Placed> graph = placeGraph();
    // A cache of a stated size takes its room before the features that could also use it.
    boolean graphPinned = graph.get(0).on() == Placement.PINNED;
    Cache graphCache =
        graphPinned && options.gpuGraphCache != null
            ? caches.forGraph(recipe.arrays.edges(), 0)
            : Cache.NONE;
    List<List<Placed>> byGroup = recipe.groups().stream().map(this::placeGroup).toList();
    List<Integer> order =
        IntStream.range(0, byGroup.size())
            .boxed()
            .sorted(Comparator.comparing(group -> allOnGpu(byGroup.get(group))))
            .toList();
    List<Group> groups = order.stream().map(i -> new Group(i, recipe.groups().get(i))).toList();
    List<Placed> features =
        IntStream.range(0, byGroup.size())
            .boxed()
            .flatMap(i -> byGroup.get(i).stream().map(one -> one.inGroup(order.indexOf(i))))
            .toList();
    List<Placed> offGpu = features.stream().filter(one -> one.on() != Placement.GPU).toList();
    if (graphPinned && options.gpuGraphCache == null) {
      long room = claims.room(Placement.GPU) / (offGpu.isEmpty() ? 1 : 2);
      graphCache = caches.forGraph(recipe.arrays.edges(), graph.get(0).automatic() ? room : 0);
    }
    return new PlacementPlan(
        graph, features, groups, caches.forFeatures(offGpu, groups), graphCache);
  }

  private static boolean allOnGpu(List<Placed> features) {
    return features.stream().allMatch(one -> one.on() == Placement.GPU);
  }

  private List<Placed> placeGraph() {
    List<StoredArray> arrays = recipe.graphArrays();
    List<Placement> choices =
        choices(requireNonNullElse(options.gpuGraphCache, 0L) > 0, Placement.CPU);
    // A sampler with no kernel runs on the host, and its batches are uploaded.
    Placement asked = recipe.plan.hops.kernel().isPresent() ? options.graphOn : Placement.CPU;
    boolean automatic = asked == Placement.AUTO;
    if (automatic && arrays.stream().anyMatch(this::isUnpinnable)) {
      return arrays.stream().map(one -> claim(one, Placement.CPU, true).asUnpinnable()).toList();
    }
    Placement on = automatic ? choose(choices, arrays) : asked;
    return arrays.stream().map(array -> claim(array, on, automatic)).toList();
  }

  private List<Placed> placeGroup(FeatureGroup group) {
    return IntStream.range(0, group.arrays().size())
        .mapToObj(i -> placeFeature(group.names().get(i), group.arrays().get(i)))
        .toList();
  }

  private Placed placeFeature(String name, StoredArray array) {
    Placement asked = options.placementOf(name);
    if (asked != Placement.AUTO) {
      return claim(array, asked, false);
    }
    if (options.cpuCache != null) {
      return claim(array, Placement.DISK, false);
    }
    Optional<Cache> shared = caches.ramCacheOf(array);
    if (shared.isPresent()) {
      return claim(array, Placement.DISK, shared.get().automatic());
    }
    boolean cached = options.gpuCache != null && options.gpuCache.amount() > 0;
    boolean unpinnable = isUnpinnable(array);
    List<Placement> choices =
        unpinnable ? List.of(Placement.CPU, Placement.DISK) : choices(cached, Placement.DISK);
    Placed placed = claim(array, choose(choices, List.of(array)), true);
    boolean lacksRamCache = placed.on() == Placement.DISK && caches.ramIsUnpinnable();
    return unpinnable || lacksRamCache ? placed.asUnpinnable() : placed;
  }

  // Such an array had no room on the GPU either, or was to be behind a cache there.
  private boolean isUnpinnable(StoredArray array) {
    return gpus.stream().anyMatch(gpu -> claims.exists(PinRefusal.array(gpu, array)));
  }

  // Asking for a cache on the GPU is asking for the data to be behind it.
  private List<Placement> choices(boolean cachedOnGpu, Placement last) {
    return gpus.isEmpty()
        ? List.of(Placement.CPU, last)
        : cachedOnGpu
            ? List.of(Placement.PINNED, last)
            : List.of(Placement.GPU, Placement.PINNED, last);
  }

  /** The first choice that is already claimed or has room, or else the last. */
  private Placement choose(List<Placement> choices, List<StoredArray> arrays) {
    List<Placement> better = choices.subList(0, choices.size() - 1);
    return Stream.concat(
            better.stream().filter(on -> claims.exists(new ArrayKey(gpus, arrays.get(0), on))),
            better.stream().filter(on -> fit(arrays, on)))
        .findFirst()
        .orElse(choices.get(better.size()));
  }

  private boolean fit(List<StoredArray> arrays, Placement on) {
    if (on != Placement.PINNED) {
      return arrays.stream().mapToLong(StoredArray::bytes).sum() <= claims.room(on);
    }
    long shared =
        arrays.stream()
            .filter(array -> isShared(array) && !claims.exists(sharedKey(array)))
            .mapToLong(StoredArray::bytes)
            .sum();
    long own = arrays.stream().mapToLong(this::privateBytesIfPinned).sum();
    return claims.hasRam(shared, own);
  }

  private boolean isShared(StoredArray array) {
    return SharedPinning.appliesTo(array, recipe.dataset());
  }

  private static ArrayKey sharedKey(StoredArray array) {
    return new ArrayKey(List.of(), array, Placement.PINNED);
  }

  private long privateBytesIfPinned(StoredArray array) {
    return isShared(array) ? 0 : array.bytes() * gpus.size();
  }

  private Placed claim(StoredArray array, Placement on, boolean automatic) {
    ArrayKey key = new ArrayKey(gpus, array, on);
    long bytes = array.bytes();
    if (on == Placement.PINNED && isShared(array)) {
      ArrayKey once = sharedKey(array);
      claims.choice(once, Placement.class, () -> new Claim(once, on, 0, 0, 0, bytes));
    }
    boolean tooLarge = on == Placement.CPU && bytes > claims.room(on);
    Claim claim =
        new Claim(
            key,
            tooLarge,
            on == Placement.GPU ? bytes : 0,
            on == Placement.PINNED ? privateBytesIfPinned(array) : 0,
            on == Placement.CPU && !tooLarge ? bytes : 0);
    return new Placed(
        array, on, automatic, false, claims.choice(key, Boolean.class, () -> claim), Placed.GRAPH);
  }
}
