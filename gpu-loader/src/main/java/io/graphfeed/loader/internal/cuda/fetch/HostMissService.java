package io.graphfeed.loader.internal.cuda.fetch;

import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.FOUND;
import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.KEPT;
import static io.graphfeed.loader.internal.cuda.fetch.MissExchange.STAGED;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.batch.BatchCounters;
import io.graphfeed.loader.internal.cache.BatchRows;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.cuda.driver.GatherKernel;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.features.RamLookup;
import io.graphfeed.loader.internal.features.RowSource;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.List;
import jcuda.driver.CUstream;
import org.jspecify.annotations.Nullable;

/**
 * Supplies the rows that one fetch misses on the GPU, of features that only the host can read. The
 * GPU lists its misses in pinned memory. The host looks them up in the RAM cache, reads the rest
 * into pinned staging memory, and says where each row is. Kernels then read both places and fill
 * the RAM cache, so the host copies no cached row.
 */
public final class HostMissService {
  /** One thread's sources, for the features that are behind the RAM cache and for the others. */
  public record Sources(RowSource behindRam, RowSource direct) {}

  private final FetchQueue queue;
  private final List<PlacementPlan.Group> groups;
  private final List<CacheLookup> lookups;
  private final BatchRows gpuMisses;
  private final List<RowCopyList> ramMissLists;
  private final BatchRows ramMisses;
  private final @Nullable RamLookup ram;
  private final @Nullable StagedAhead ahead;
  // By feature.
  private final GpuMemory[] staging;
  private final long[] targets;

  HostMissService(FetchContext context, Scope owner, List<CacheLookup> lookups) {
    this.queue = context.queue();
    this.lookups = lookups;
    groups = context.placement().groups();
    gpuMisses = context.placement().newRows(this);
    ramMissLists = groups.stream().map(group -> owner.own(new RowCopyList())).toList();
    ramMisses =
        new BatchRows(this, group -> inRam(group) ? ramMissLists.get(group) : gpuMisses.of(group));
    ram = queue.ramCache == null ? null : owner.own(new RamLookup(queue.ramCache));
    FeatureCaches plan = context.placement().caches();
    ahead = ram == null ? null : new StagedAhead(context.gpu(), owner, plan, ram);
    if (ahead != null) {
      ramMisses.aside = ahead.addresses;
    }
    staging = new GpuMemory[plan.features().size()];
    targets = new long[staging.length];
    for (HostFeature feature : plan.features(HostFeature::servedByHost)) {
      long bytes = lookups.get(feature.group()).capacity * feature.rowBytes();
      staging[feature.index()] = owner.own(GpuMemory.pinned(context.gpu(), bytes));
      targets[feature.index()] = staging[feature.index()].hostAddress();
    }
  }

  private boolean inRam(int group) {
    return queue.ramCache != null && queue.ramCache.holds(group);
  }

  /** Call it once the GPU has listed its misses, and in the order of the fetches. */
  void begin(FetchableBatch batch) {
    if (ram != null) {
      showRows(batch);
      for (int i = 0; i < batch.upcoming().size(); i++) {
        showRows(batch.upcoming().get(i));
      }
      ram.begin(batch.rows(), batch.upcomingRows());
    }
  }

  /** Looks the GPU's misses up in the RAM cache, while other fetches do so too. */
  void plan(FetchRequest request, FetchableBatch batch, Sources sources) {
    for (int group = 0; group < groups.size(); group++) {
      MissExchange exchange = lookups.get(group).exchange;
      RowList rows = gpuMisses.of(group).view(exchange.missesOnHost, true, request.misses(group));
      if (ram != null && inRam(group)) {
        ram.prepare(
            group, batch.rows().of(group), rows, exchange.onHost(FOUND), exchange.onHost(KEPT));
      }
    }
    if (ram != null) {
      ram.run();
      batch.counters().cpuMisses += ram.foundAhead();
      for (int group = 0; group < groups.size(); group++) {
        batch.counters().cpuLookups += inRam(group) ? listMisses(ram, group) : 0;
      }
    }
    sources.behindRam.plan(ramMisses, List.of());
    sources.direct.plan(gpuMisses, List.of());
  }

  private void showRows(FetchableBatch batch) {
    for (int group = 0; group < groups.size(); group++) {
      batch.sample().showRows(groups.get(group).inRecipe(), batch.rows().of(group));
    }
  }

  /** Returns the number of hits. The source counts the misses. */
  private int listMisses(RamLookup answered, int group) {
    RowList rows = gpuMisses.of(group);
    RowCopyList missed = ramMissLists.get(group);
    MissExchange exchange = lookups.get(group).exchange;
    long slots = exchange.onHost(FOUND);
    long staged = exchange.onHost(STAGED);
    missed.reset((long) rows.count() + answered.rowsAhead(group).count());
    for (int i = 0; i < rows.count(); i++) {
      boolean miss = Memory.getInt(slots, i) == EvictionPolicy.NONE;
      Memory.putInt(staged, i, miss ? missed.count() : EvictionPolicy.NONE);
      if (miss) {
        missed.add(rows.row(i), missed.count());
      }
    }
    int hits = rows.count() - missed.count();
    answered.addRowsAhead(group, missed);
    requireNonNull(ahead).listSlots(group);
    return hits;
  }

  /** Reads the planned rows into the staging memory. */
  void stage(Sources sources, BatchCounters counters) {
    sources.behindRam.read(ramMisses, targets, counters);
    sources.direct.read(gpuMisses, targets, counters);
  }

  /** Queues the kernels that bring a feature's missed rows to the batch. */
  void queueMisses(HostFeature feature, GatherKernel.Feature target, CUstream stream) {
    CacheLookup lookup = lookups.get(feature.group());
    MissExchange exchange = lookup.exchange;
    GatherKernel staged = lookup.misses(feature);
    GpuMemory slots = queue.ramRows[feature.index()];
    if (slots != null && inRam(feature.group())) {
      lookup.misses(feature).fromSlots(exchange.onDevice(FOUND)).queue(slots, target, stream);
      staged.fromSlots(exchange.onDevice(STAGED)).storingIn(slots, exchange.onDevice(KEPT));
      requireNonNull(ahead).queueStores(feature, slots, stream);
    }
    staged.queue(staging[feature.index()], target, stream);
  }
}
