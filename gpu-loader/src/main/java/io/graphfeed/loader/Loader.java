package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.batch.ArrayCopy;
import io.graphfeed.loader.internal.cache.CacheWarmup;
import io.graphfeed.loader.internal.cpu.sample.GroupTraffic;
import io.graphfeed.loader.internal.device.DeviceOptions;
import io.graphfeed.loader.internal.epoch.BatchRequests;
import io.graphfeed.loader.internal.epoch.EpochSchedule;
import io.graphfeed.loader.internal.epoch.Presampler;
import io.graphfeed.loader.internal.ids.OriginalIds;
import io.graphfeed.loader.internal.placement.IgnoredOptions;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.placement.ShardingRule;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.plan.SamplingArrays;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import io.graphfeed.loader.internal.shard.Sharding;
import io.graphfeed.loader.internal.shard.Shards;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes minibatches ahead of its consumer.
 *
 * <pre>{@code
 * try (Loader loader =
 *     Loader.on(data).train().sample(Sampler.neighbor(10, 10)).features("feat").build()) {
 *   for (Minibatch batch : loader.epoch(0)) { ... }
 * }
 * }</pre>
 *
 * <p>A loader runs one epoch at a time. Several loaders on one dataset share its memory and caches.
 */
public final class Loader implements AutoCloseable {
  final EpochSchedule schedule;
  final Pipeline pipeline;
  private final BatchPlan plan;
  private final Sharding sharding;
  private final Backend backend;
  private final Map<String, String> ignoredOptions = new LinkedHashMap<>();
  private final Scope scope;

  /** Opens its parts in order. The caller closes {@code scope} if one of them fails. */
  Loader(
      GraphDataset dataset,
      BatchOptions batches,
      DeviceOptions run,
      @Nullable ShardGroup group,
      Allocators allocators,
      Scope scope) {
    this.scope = scope;
    plan = batches.plan(dataset, scope);
    run.check(plan);
    SharedResources.Lease shared = scope.own(dataset.resources().lease());
    sharding =
        new ShardingRule(plan, run.tiers).open(group == null ? null : group.membership, scope);
    SamplingArrays arrays = SamplingArrays.open(plan, shared, scope, sharding.ofGraph());
    BatchRecipe recipe = new BatchRecipe(plan, arrays, sharding);
    schedule = batches.schedule(plan);
    OriginalIds ids = OriginalIds.of(dataset, shared);
    backend =
        scope.own(
            run.open(recipe, shared, allocators, new GroupTraffic(recipe, schedule.wholeEpoch())));
    pipeline = scope.own(new Pipeline(backend, recipe, ids, schedule.size(), run.retainLimit));
    CacheWarmup warmup = backend.warmup();
    if (warmup != null && schedule.size() > 0) {
      Presampler presampler = new Presampler(backend, schedule.wholeEpoch(), schedule.totalSize());
      warmup.runOnce(() -> presampler.count(pipeline.idleSlots(), run.tiers.prewarm));
    } else if (warmup != null && isSharded()) {
      // The cache may outlive this group, through which a later loader would then try to fill it.
      warmup.runOnce(() -> null);
    }
    ignoredOptions.putAll(
        IgnoredOptions.of(
            run.tiers, plan.hops.options, sharding, backend.placement(), backend.onGpu()));
    if (batches.cast != null
        && recipe.features().stream().noneMatch(array -> array.dtype().isFloatingPoint())) {
      ignoredOptions.put("cast", "no floating-point feature is fetched");
    }
    shared.keep();
  }

  public static LoaderBuilder on(GraphDataset dataset) {
    return new LoaderBuilder(dataset);
  }

  /** The batches of an epoch. Epochs can be taken in any order, and again. */
  public Epoch epoch(int number) {
    require(number >= 0, "an epoch number is 0 or more, not %d", number);
    return new Epoch(this, number, 0);
  }

  /**
   * An empty list of batches for the caller to add to.
   *
   * @hidden
   */
  @Internal
  public BatchRequests newRequests() {
    return new BatchRequests(plan, schedule, pipeline.depth());
  }

  /**
   * Makes these batches in place of an epoch's. Any earlier iterator stops working.
   *
   * @hidden
   */
  @Internal
  public Iterator<Minibatch> serve(BatchRequests requests) {
    return pipeline.start(requests);
  }

  /**
   * Has the threads that make a batch on the CPU also convert these arrays of it, so that the
   * consumer need not; see {@link Minibatch#converted}.
   *
   * @hidden
   */
  @Internal
  public void convertAhead(Function<Minibatch, List<List<ArrayCopy>>> outputs) {
    pipeline.convertAhead(outputs);
  }

  /** The task that the seeds are a split of, or that listed nodes are looked up in. */
  public Optional<Task> task() {
    return Optional.ofNullable(plan.seeds.choice.task());
  }

  /** The node types, or the edge types, that the seeds have. */
  public List<String> seedTypes() {
    return plan.seeds.runs.stream().map(SeedPlan.Run::name).toList();
  }

  /** {@link Device#CPU} or {@link Device#CUDA}. */
  public Device device() {
    return backend.onGpu() ? Device.CUDA : Device.CPU;
  }

  /** The device, placements and caches that were chosen, and why, in one line. */
  public String plan() {
    return backend.plan();
  }

  /** Whether it reads features or the graph from the shards of its {@link ShardGroup}. */
  public boolean isSharded() {
    return sharding.shards() != null;
  }

  /** The whole size of the dataset's arrays that its group has sharded, or 0. */
  public long shardedBytes() {
    Shards shards = sharding.shards();
    return shards == null ? 0 : shards.shardedBytes();
  }

  /**
   * The bytes that its host holds, caches aside: the host's shard of the dataset, and the arrays
   * that this loader reads whole.
   */
  public long heldBytes() {
    Shards shards = sharding.shards();
    PlacementPlan placement = backend.placement();
    return (shards == null ? 0 : shards.heldBytes())
        + Stream.concat(placement.graph().stream(), placement.features().stream())
            .filter(placed -> placed.on() != Placement.SHARDED)
            .mapToLong(placed -> placed.array().bytes())
            .sum();
  }

  /** The options that were set but have no effect: the reason for each, by its method's name. */
  public Map<String, String> ignoredOptions() {
    return Collections.unmodifiableMap(ignoredOptions);
  }

  /** Misses, disk reads and waits so far. Any thread may ask, at any time. */
  public LoaderStats stats() {
    return pipeline.stats();
  }

  /**
   * Shows each later batch to a watcher, on the consumer's thread, just before the consumer gets
   * it. A watcher that throws ends the iteration.
   */
  public void watch(Consumer<Minibatch> watcher) {
    pipeline.watch(watcher);
  }

  /**
   * Makes room for a model that has run out of GPU memory. Caches on this loader's GPU shrink, and
   * then arrays that were put there automatically move to pinned memory. Batches stay the same.
   *
   * <p>It waits until the GPU is idle, and so are any that it pools a cache with.
   *
   * @return the bytes that were freed: at least those asked for, unless nothing is left to free
   */
  public synchronized long freeGpuMemory(long bytes) {
    require(bytes >= 0, "the GPU memory to free is 0 or more, not %d", bytes);
    pipeline.checkOpen();
    return backend.freeGpuMemory(bytes);
  }

  /** Stops the work in progress and frees every batch, retained ones too. */
  @Override
  public synchronized void close() {
    scope.close();
  }
}
