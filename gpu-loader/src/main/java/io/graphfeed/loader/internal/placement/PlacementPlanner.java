package io.graphfeed.loader.internal.placement;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.placement.MemoryReservations.Reservation;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Group;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import io.graphfeed.loader.internal.shard.Shards;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides where a loader's arrays go. The graph chooses first, then each feature, and caches get
 * what is left. A later loader follows the choices that it finds, so that there is one copy of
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
  private final MemoryReservations reservations;
  private final CacheSizer caches;

  private PlacementPlanner(
      BatchRecipe recipe,
      TierOptions options,
      GpuBudgets budgets,
      MemoryReservations reservations) {
    this.recipe = recipe;
    this.options = options;
    this.gpus = budgets.ordinals();
    this.reservations = reservations;
    this.caches = new CacheSizer(recipe.dataset(), recipe.sharding, options, budgets, reservations);
  }

  /**
   * Call it, and make the copies, within {@code shared.atomically}. GPUs that pool their cache get
   * the same plan.
   *
   * @param traffic gives the rows that batches want from each of the recipe's groups, if it is
   *     asked
   */
  public static PlacementPlan plan(
      BatchRecipe recipe,
      TierOptions options,
      SharedResources.Lease shared,
      RamBudget ram,
      GpuBudgets budgets,
      Supplier<List<Long>> traffic) {
    MemoryReservations reservations = new MemoryReservations(shared, ram, budgets.least());
    return new PlacementPlanner(recipe, options, budgets, reservations).plan(traffic);
  }

  private PlacementPlan plan(Supplier<List<Long>> traffic) {
    reserveShard();
    List<Placed> graph = placeGraph();
    // A cache of a stated size takes its room before the features that could also use it.
    boolean graphPinned = !graph.isEmpty() && graph.get(0).on() == Placement.PINNED;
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
      long room = reservations.room(Placement.GPU) / (offGpu.isEmpty() ? 1 : 2);
      graphCache = caches.forGraph(recipe.arrays.edges(), graph.get(0).automatic() ? room : 0);
    }
    return new PlacementPlan(
        graph, features, groups, caches.forFeatures(offGpu, groups, traffic), graphCache);
  }

  /** A host's shard is mapped, and has the first claim on its RAM. */
  private void reserveShard() {
    Shards shards = recipe.sharding.shards();
    if (shards != null) {
      shards
          .heldBytesByArray()
          .forEach(
              (array, bytes) -> {
                ArrayKey key = new ArrayKey(List.of(), array, Placement.SHARDED);
                reservations.reserve(new Reservation(key, Placement.SHARDED, 0, 0, bytes, 0));
              });
    }
  }

  /** An array that could not be sharded, as on a single host, is placed by size. */
  private static Placement unsharded(Placement asked) {
    return asked == Placement.SHARDED ? Placement.AUTO : asked;
  }

  private static boolean allOnGpu(List<Placed> features) {
    return features.stream().allMatch(one -> one.on() == Placement.GPU);
  }

  private List<Placed> placeGraph() {
    List<StoredArray> arrays = recipe.graphArrays();
    List<Placement> choices =
        choices(requireNonNullElse(options.gpuGraphCache, 0L) > 0, Placement.CPU);
    // A sampler with no kernel, or of a sharded graph, runs on the host. Its batches are uploaded.
    boolean byKernel = recipe.plan.hops.kernel().isPresent() && !recipe.sharding.graph();
    Placement asked = byKernel ? unsharded(options.graphOn) : Placement.CPU;
    boolean automatic = asked == Placement.AUTO;
    if (automatic && arrays.stream().anyMatch(this::isUnpinnable)) {
      return arrays.stream().map(one -> reserve(one, Placement.CPU, true).asUnpinnable()).toList();
    }
    Placement on = automatic ? choose(choices, arrays) : asked;
    return arrays.stream().map(array -> reserve(array, on, automatic)).toList();
  }

  private List<Placed> placeGroup(FeatureGroup group) {
    return IntStream.range(0, group.arrays().size())
        .mapToObj(i -> placeFeature(group.names().get(i), group.arrays().get(i)))
        .toList();
  }

  private Placed placeFeature(String name, StoredArray array) {
    if (recipe.sharding.features().containsKey(array)) {
      // It counts as automatic, so that caches of no stated size take the room that is left.
      return new Placed(array, Placement.SHARDED, true, false, false, Placed.GRAPH);
    }
    Placement asked = unsharded(options.placementOf(name));
    if (asked != Placement.AUTO) {
      return reserve(array, asked, false);
    }
    if (options.cpuCache != null) {
      return reserve(array, Placement.DISK, false);
    }
    Optional<Cache> shared = caches.ramCacheOf(array);
    if (shared.isPresent()) {
      return reserve(array, Placement.DISK, shared.get().automatic());
    }
    boolean cached = options.gpuCache != null && options.gpuCache.amount() > 0;
    boolean unpinnable = isUnpinnable(array);
    Placement last = array.isInMemory() ? Placement.CPU : Placement.DISK;
    List<Placement> choices = unpinnable ? List.of(Placement.CPU, last) : choices(cached, last);
    Placed placed = reserve(array, choose(choices, List.of(array)), true);
    boolean lacksRamCache = placed.on() == Placement.DISK && caches.ramIsUnpinnable();
    return unpinnable || lacksRamCache ? placed.asUnpinnable() : placed;
  }

  // GPU memory is no choice for such an array: it had no room there, or was to be behind a cache.
  private boolean isUnpinnable(StoredArray array) {
    return gpus.stream().anyMatch(gpu -> reservations.exists(PinRefusal.array(gpu, array)));
  }

  // Asking for a cache on the GPU is asking for the data to be behind it.
  private List<Placement> choices(boolean cachedOnGpu, Placement last) {
    return gpus.isEmpty()
        ? List.of(Placement.CPU, last)
        : cachedOnGpu
            ? List.of(Placement.PINNED, last)
            : List.of(Placement.GPU, Placement.PINNED, last);
  }

  /** The first choice that is already reserved or has room, or else the last. */
  private Placement choose(List<Placement> choices, List<StoredArray> arrays) {
    List<Placement> better = choices.subList(0, choices.size() - 1);
    return Stream.concat(
            better.stream()
                .filter(on -> reservations.exists(new ArrayKey(gpus, arrays.get(0), on))),
            better.stream().filter(on -> fit(arrays, on)))
        .findFirst()
        .orElse(choices.get(better.size()));
  }

  private boolean fit(List<StoredArray> arrays, Placement on) {
    if (on != Placement.PINNED) {
      return arrays.stream().mapToLong(StoredArray::bytes).sum() <= reservations.room(on);
    }
    long shared =
        arrays.stream()
            .filter(array -> isShared(array) && !reservations.exists(sharedKey(array)))
            .mapToLong(StoredArray::bytes)
            .sum();
    long own = arrays.stream().mapToLong(this::privateBytesIfPinned).sum();
    return reservations.hasRam(shared, own);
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

  private Placed reserve(StoredArray array, Placement on, boolean automatic) {
    require(
        on != Placement.DISK || !array.isInMemory(),
        "%s is in memory, so it cannot be read from disk or through a RAM cache; save the graph,"
            + " and load it from its folder",
        array.name());
    ArrayKey key = new ArrayKey(gpus, array, on);
    long bytes = array.bytes();
    if (on == Placement.PINNED && isShared(array)) {
      reservations.reserve(new Reservation(sharedKey(array), on, 0, 0, 0, bytes));
    }
    boolean tooLarge = on == Placement.CPU && bytes > reservations.room(on);
    long onGpu = on == Placement.GPU ? bytes : 0;
    long pinned = on == Placement.PINNED ? privateBytesIfPinned(array) : 0;
    long mapped = on == Placement.CPU && !tooLarge ? bytes : 0;
    Object exceedsRam =
        reservations.reserve(new Reservation(key, tooLarge, onGpu, pinned, mapped, 0));
    return new Placed(array, on, automatic, false, (Boolean) exceedsRam, Placed.GRAPH);
  }
}
