package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Task;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.backend.Backend;
import io.graphfeed.loader.internal.epoch.EpochSchedule;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.seeds.SeedPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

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
  private final BatchPlan plan;
  private final Backend backend;
  private final EpochSchedule schedule;
  private final Pipeline pipeline;
  private final Map<String, String> ignoredOptions;
  private final Scope scope;

  Loader(
      BatchPlan plan,
      Backend backend,
      EpochSchedule schedule,
      Pipeline pipeline,
      Map<String, String> ignoredOptions,
      Scope scope) {
    this.plan = plan;
    this.backend = backend;
    this.schedule = schedule;
    this.pipeline = pipeline;
    this.ignoredOptions = ignoredOptions;
    this.scope = scope;
  }

  public static LoaderBuilder on(GraphDataset dataset) {
    return new LoaderBuilder(dataset);
  }

  /** The batches of an epoch. Epochs can be taken in any order, and again. */
  public Epoch epoch(int number) {
    require(number >= 0, "an epoch number is 0 or more, not %d", number);
    return new Epoch(this, pipeline, number, schedule);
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

  /** The options that were set but have no effect: the reason for each, by its method's name. */
  public Map<String, String> ignoredOptions() {
    return ignoredOptions;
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
