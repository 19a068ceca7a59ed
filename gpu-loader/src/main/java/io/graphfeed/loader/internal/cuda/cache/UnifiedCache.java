package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.RowCensus;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.cache.unified.GpuSlotAssigner;
import io.graphfeed.loader.internal.cache.unified.ReplicationPlan;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.fetch.FetchQueue;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One feature cache over GPUs that read each other's memory (UGache; Song and others, SOSP 2023).
 * Its rows stay put, so no GPU waits for another. Each GPU has a directory, with a location for
 * every row.
 *
 * <p>To be filled, or to give memory back, it halts all its GPUs. Locks are taken in this order:
 * its own, the lanes', and the GPUs' spaces by ordinal.
 */
public final class UnifiedCache implements AutoCloseable {
  // The time for a row, as a share of that from pinned memory.
  private static final double LOCAL_COST = 0.02;
  private static final double HOST_SERVED_COST = 4;

  private final List<Gpu> gpus;
  private final FeatureCaches plan;
  private final ReplicationPlan.Costs costs;
  private final Scope scope;
  private final List<GpuRowCache> caches;
  // By GPU: for each source, the address of every GPU's slots.
  private final List<GpuMemory> holders;
  private final List<FetchQueue> lanes = new CopyOnWriteArrayList<>();
  // By group, for those with slots. Until it is filled, there are none.
  private volatile Map<Integer, ReplicationPlan> bands = Map.of();
  private volatile boolean warmed;
  private @Nullable RowCensus census;

  public UnifiedCache(GpuPool pool, Scope scope, FeatureCaches plan) {
    this.gpus = pool.gpus();
    this.scope = scope;
    this.plan = plan;
    boolean pinned = plan.sources().stream().allMatch(source -> source.on() == Placement.PINNED);
    costs =
        new ReplicationPlan.Costs(
            LOCAL_COST, 1 / pool.peerSpeedup(), pinned ? 1 : HOST_SERVED_COST);
    gpus.forEach(gpu -> gpus.stream().filter(peer -> peer != gpu).forEach(gpu::enableReading));
    holders =
        onEach(gpu -> scope.own(gpus.get(gpu).space().demand(holderBytes(), "the GPU cache")));
    caches = onEach(gpu -> scope.own(new GpuRowCache(gpus.get(gpu), plan, plan.onGpus().get(gpu))));
    if (plan.gpu().automatic()) {
      onEach(
          gpu ->
              scope.own(
                  gpus.get(gpu)
                      .space()
                      .offer(caches.get(gpu)::bytes, needed -> shrink(gpu, needed))));
    }
  }

  private <T> List<T> onEach(IntFunction<T> step) {
    return IntStream.range(0, gpus.size())
        .mapToObj(gpu -> gpus.get(gpu).within(() -> step.apply(gpu)))
        .toList();
  }

  private long holderBytes() {
    return (long) Long.BYTES * gpus.size() * plan.sources().size();
  }

  /** The memory on the GPU at this place. */
  public GpuRowCache on(int place) {
    return caches.get(place);
  }

  /** The lane's fetches are held up by each change, until the result is closed. */
  public synchronized AutoCloseable join(FetchQueue lane) {
    lanes.add(lane);
    return () -> lanes.remove(lane);
  }

  public boolean isWarmed() {
    return warmed;
  }

  /** Whether the group's directories can be read. It holds until the next move. */
  public boolean serves(int group) {
    return bands.containsKey(group);
  }

  /** The rows of a group that some GPU has. */
  public long cached(int group) {
    ReplicationPlan own = bands.get(group);
    return own == null ? 0 : own.cached();
  }

  /** On the GPU at this place: the address of each GPU's slots for a source. */
  public long holders(int place, int source) {
    return holders.get(place).address() + (long) Long.BYTES * gpus.size() * source;
  }

  /** The first call fills it. */
  public synchronized void warm(RowCensus counts) {
    if (!warmed) {
      halted(() -> fill(counts));
      if (census == null && plan.gpu().automatic()) {
        census = scope.own(counts.copy());
      }
    }
  }

  private synchronized void shrink(int gpu, long neededBytes) {
    if (caches.get(gpu).bytes() > 0) {
      halted(
          () -> {
            bands = Map.of();
            caches.get(gpu).shrink(neededBytes);
            warmed = false;
            if (census != null && !lanes.isEmpty()) {
              fill(census);
            }
          });
    }
  }

  private void halted(Runnable change) {
    Runnable nested = change;
    for (int place = gpus.size() - 1; place >= 0; place--) {
      Gpu gpu = gpus.get(place);
      Runnable inner = nested;
      nested = () -> gpu.space().move(inner);
    }
    for (FetchQueue lane : lanes) {
      Runnable inner = nested;
      nested = () -> lane.whileIdle(inner);
    }
    nested.run();
  }

  // Only a lane that is halted is sure to keep its sources open.
  private void fill(RowCensus counts) {
    Map<Integer, ReplicationPlan> filled = new TreeMap<>();
    try (SourceReader reader = lanes.get(0).newReader()) {
      for (int group = 0; group < plan.groupCount(); group++) {
        List<Long> slots = slotsOf(group);
        List<Long> some = slots.stream().filter(count -> count > 0).toList();
        if (!some.isEmpty()) {
          RowFrequencies rows = counts.of(group);
          ReplicationPlan best =
              ReplicationPlan.best(some, rows.rowCount(), rows.coverage(), costs);
          try (UnifiedCacheFiller fill =
              new UnifiedCacheFiller(gpus, caches, plan.sources(), group)) {
            fill.run(rows, new GpuSlotAssigner(best, slots), reader);
          }
          filled.put(group, best);
        }
      }
    }
    publishHolders();
    bands = filled;
    warmed = true;
  }

  private List<Long> slotsOf(int group) {
    return caches.stream().map(cache -> cache.part(group).slots()).toList();
  }

  private void publishHolders() {
    try (HostBuffer table = new HostBuffer(holderBytes())) {
      long entry = 0;
      for (int source = 0; source < plan.sources().size(); source++) {
        for (GpuRowCache cache : caches) {
          Memory.putLong(
              table.address(), entry++, cache.bytes() == 0 ? 0 : cache.rows(source).address());
        }
      }
      for (int gpu = 0; gpu < gpus.size(); gpu++) {
        try (Gpu.Entered unused = gpus.get(gpu).enter()) {
          GpuMemory.upload(table.address(), holders.get(gpu).address(), holderBytes());
          GpuMemory.awaitDefaultStream();
        }
      }
    }
  }

  /** Of the groups that it serves. */
  public Map<Integer, ReplicationPlan> bands() {
    return bands;
  }

  @Override
  public synchronized void close() {
    bands = Map.of();
    scope.close();
  }
}
