package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.unified.GpuSlotAssigner;
import io.graphfeed.loader.internal.cache.unified.ReplicationPlan;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RowSources;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pools the feature caches of GPUs that read each other's memory (UGache; Song and others, SOSP
 * 2023). Its rows never change, so no GPU waits for another. Each GPU has a directory, with a
 * location for every row.
 *
 * <p>To be filled, or to give memory back, it halts all its GPUs. Locks are taken in this order:
 * its own, its users', and those of the GPUs' memory managers by ordinal.
 */
public final class UnifiedCache implements AutoCloseable {
  // The time for a row, as a share of that from pinned memory.
  private static final double LOCAL_COST = 0.02;
  private static final double HOST_SERVED_COST = 4;

  /** One GPU's fetches through the cache. */
  public interface User {
    /** Runs a change while no fetch is between its lookup and its delivery. */
    void whileIdle(Runnable change);

    RowSources sources();
  }

  private final List<Gpu> gpus;
  private final FeatureCaches plan;
  private final ReplicationPlan.Costs costs;
  private final Scope scope;
  private final List<GpuRowCache> caches;
  // By GPU: for each feature, the address of every GPU's slots.
  private final List<GpuMemory> slotTables;
  private final List<User> users = new CopyOnWriteArrayList<>();
  // By group, for those with slots. Until it is filled, there are none.
  private volatile Map<Integer, ReplicationPlan> replication = Map.of();
  private volatile boolean warmed;
  private @Nullable RowCensus census;

  public UnifiedCache(GpuPool pool, Scope scope, FeatureCaches plan) {
    this.gpus = pool.gpus();
    this.scope = scope;
    this.plan = plan;
    double hostCost = plan.features(HostFeature::servedByHost).isEmpty() ? 1 : HOST_SERVED_COST;
    costs = new ReplicationPlan.Costs(LOCAL_COST, 1 / pool.peerSpeedup(), hostCost);
    gpus.forEach(gpu -> gpus.stream().filter(peer -> peer != gpu).forEach(gpu::enableReading));
    slotTables =
        onEach(gpu -> scope.own(gpus.get(gpu).memory().demand(tableBytes(), "the GPU cache")));
    caches = onEach(gpu -> scope.own(new GpuRowCache(gpus.get(gpu), plan, plan.onGpus().get(gpu))));
    for (int i = 0; plan.gpu().automatic() && i < gpus.size(); i++) {
      GpuRowCache cache = caches.get(i);
      scope.own(gpus.get(i).memory().offer(true, cache::bytes, needed -> shrink(cache, needed)));
    }
  }

  private <T> List<T> onEach(IntFunction<T> step) {
    return IntStream.range(0, gpus.size())
        .mapToObj(gpu -> gpus.get(gpu).within(() -> step.apply(gpu)))
        .toList();
  }

  private long tableBytes() {
    return (long) Long.BYTES * gpus.size() * plan.features().size();
  }

  /** The part on the GPU at this index in the pool. */
  public GpuRowCache on(int index) {
    return caches.get(index);
  }

  /** Until the result is closed, each change of the cache halts the user's fetches. */
  public synchronized AutoCloseable join(User user) {
    users.add(user);
    return () -> users.remove(user);
  }

  public boolean isWarmed() {
    return warmed;
  }

  /** The address, on the GPU at this index, of a table of every GPU's slots for a feature. */
  public long slotTable(int index, HostFeature feature) {
    return slotTables.get(index).address() + (long) Long.BYTES * gpus.size() * feature.index();
  }

  /** Fills it, unless another GPU has done so. */
  public synchronized void warm(RowCensus counts) {
    if (!warmed) {
      whileHalted(() -> fill(counts));
      if (census == null && plan.gpu().automatic()) {
        census = scope.own(counts.copy());
      }
    }
  }

  private synchronized void shrink(GpuRowCache cache, long neededBytes) {
    if (cache.bytes() > 0) {
      whileHalted(
          () -> {
            replication = Map.of();
            cache.shrink(neededBytes);
            warmed = false;
            if (census != null && !users.isEmpty()) {
              fill(census);
            }
          });
    }
  }

  private void whileHalted(Runnable change) {
    Runnable nested = change;
    for (int index = gpus.size() - 1; index >= 0; index--) {
      Gpu gpu = gpus.get(index);
      Runnable inner = nested;
      nested = () -> gpu.memory().move(inner);
    }
    for (User user : users) {
      Runnable inner = nested;
      nested = () -> user.whileIdle(inner);
    }
    nested.run();
  }

  // Only a user that is halted is sure to keep its files open.
  private void fill(RowCensus counts) {
    Map<Integer, ReplicationPlan> filled = new TreeMap<>();
    try (GpuCacheFiller filler = new GpuCacheFiller(caches, plan, users.get(0).sources())) {
      for (int group = 0; group < plan.groupCount(); group++) {
        List<Long> slots = slotsOf(group);
        List<Long> some = slots.stream().filter(count -> count > 0).toList();
        if (!some.isEmpty()) {
          RowFrequencies rows = counts.of(group);
          ReplicationPlan best =
              ReplicationPlan.best(some, rows.rowCount(), rows.coverage(), costs);
          filler.fill(group, rows, new GpuSlotAssigner(best, slots));
          filled.put(group, best);
        }
      }
    }
    publishSlotTables();
    replication = filled;
    warmed = true;
  }

  private List<Long> slotsOf(int group) {
    return caches.stream().map(cache -> cache.directory(group).slots()).toList();
  }

  private void publishSlotTables() {
    try (HostBuffer table = new HostBuffer(tableBytes())) {
      long entry = 0;
      for (HostFeature feature : plan.features()) {
        for (GpuRowCache cache : caches) {
          long slots = cache.bytes() == 0 ? 0 : cache.rows(feature).address();
          Memory.putLong(table.address(), entry++, slots);
        }
      }
      for (int gpu = 0; gpu < gpus.size(); gpu++) {
        caches.get(gpu).upload(table.address(), slotTables.get(gpu).address(), tableBytes());
        gpus.get(gpu).run(GpuMemory::awaitDefaultStream);
      }
    }
  }

  /** The plan of each group whose directories can be read. It is valid until the next move. */
  public Map<Integer, ReplicationPlan> replication() {
    return replication;
  }

  @Override
  public synchronized void close() {
    replication = Map.of();
    scope.close();
  }
}
