package io.graphfeed.loader.internal.cpu;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.backend.WorkerPool;
import io.graphfeed.loader.internal.cache.RowCopyList;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.cpu.sample.HostSampler;
import io.graphfeed.loader.internal.features.DiskRowSource;
import io.graphfeed.loader.internal.features.FloatCast;
import io.graphfeed.loader.internal.features.OpenFiles;
import io.graphfeed.loader.internal.features.RamCache;
import io.graphfeed.loader.internal.features.RowGather;
import io.graphfeed.loader.internal.features.SharedRamCache;
import io.graphfeed.loader.internal.features.SharedRamCache.Lookup;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One thread of the CPU back end: it samples, and fetches through the RAM cache and the files. */
final class CpuWorker implements WorkerPool.Worker<CpuSlot> {
  private final PlacementPlan layout;
  private final OpenFiles files;
  private final @Nullable SharedRamCache shared;
  private final Scope scope = new Scope();
  private final HostSampler sampler;
  private final DiskRowSource disk;
  // By group; only those on disk have one.
  private final Lookup[] lookups;
  private final RowGather gather = new RowGather();
  // Where the batch's rows of each feature on disk go.
  private final long[] targets;
  // By feature: its conversion, if it has one, and for one on disk its rows as they are stored.
  private final List<Optional<FloatCast>> casts;
  private final Map<Integer, HostBuffer> unconverted = new HashMap<>();
  private final BatchPlan plan;
  private long fetchBegin;
  private long turn;

  CpuWorker(
      BatchRecipe recipe,
      PlacementPlan layout,
      OpenFiles files,
      List<Optional<FloatCast>> casts,
      @Nullable SharedRamCache shared) {
    this.plan = recipe.plan;
    this.casts = casts;
    this.layout = layout;
    this.files = files;
    this.shared = shared;
    sampler = scope.own(new HostSampler(recipe, files));
    disk = scope.own(new DiskRowSource(files.onDisk()));
    targets = new long[files.onDisk().size()];
    lookups = new Lookup[layout.groups().size()];
    for (int group : disk.groups) {
      lookups[group] = new Lookup(disk.misses(group), moves(), moves(), moves());
    }
  }

  private RowCopyList moves() {
    return scope.own(new RowCopyList());
  }

  @Override
  public void sample(CpuSlot slot) {
    sampler.fill(slot.batch);
    for (int group = 0; group < lookups.length; group++) {
      slot.batch.show(layout.groups().get(group).inRecipe(), slot.rows.of(group));
    }
  }

  @Override
  public void plan(CpuSlot slot) {
    fetchBegin = System.nanoTime();
    if (shared != null) {
      try {
        turn = shared.lookUp(slot.rows, slot.upcomingRows, lookups);
      } catch (RuntimeException | Error e) {
        shared.turns.fail(e);
        throw e;
      }
    }
  }

  @Override
  public void finish(CpuSlot slot) {
    if (shared != null) {
      fetchThroughCache(slot, shared);
    } else if (targets.length > 0) {
      prepareRead(slot);
      disk.read(slot.rows, targets, slot.counters());
    }
    for (int i = 0; i < layout.features().size(); i++) {
      deliver(slot, i);
    }
    slot.counters().fetchNanos = System.nanoTime() - fetchBegin;
  }

  /** Gathers a mapped feature, or converts one that was read from disk. */
  private void deliver(CpuSlot slot, int index) {
    PlacementPlan.Placed feature = layout.features().get(index);
    RowList rows = slot.rows.of(feature.group());
    FloatCast cast = casts.get(index).orElse(null);
    if (feature.on() == Placement.CPU && cast == null) {
      files.gather(feature.array(), rows, gather, reserve(slot, index));
    } else if (feature.on() == Placement.CPU) {
      files.gather(feature.array(), rows, gather, requireNonNull(cast), reserve(slot, index));
    } else if (cast != null) {
      long bytes = rows.count() * feature.array().rowBytes();
      cast.convert(diskTarget(slot, index), reserve(slot, index), bytes);
    }
  }

  // The RAM cache is filled from here, and holds rows as they are stored.
  private long diskTarget(CpuSlot slot, int index) {
    if (casts.get(index).isEmpty()) {
      return reserve(slot, index);
    }
    PlacementPlan.Placed feature = layout.features().get(index);
    return unconverted
        .computeIfAbsent(index, absent -> scope.own(new HostBuffer(0)))
        .reserve(slot.rows.of(feature.group()).count() * feature.array().rowBytes(), 0);
  }

  private void fetchThroughCache(CpuSlot slot, SharedRamCache through) {
    RamCache cache = through.cache;
    try {
      prepareRead(slot);
      for (int i = 0; i < targets.length; i++) {
        gather.move(cache.rows(i).address(), rowBytes(i), lookupOf(i).readyHits(), targets[i]);
      }
      disk.read(slot.rows, targets, slot.counters());
      through.turns.await(turn);
      for (int i = 0; i < targets.length; i++) {
        gather.move(cache.rows(i).address(), rowBytes(i), lookupOf(i).laterHits(), targets[i]);
        gather.move(targets[i], rowBytes(i), lookupOf(i).stores(), cache.rows(i).address());
      }
      through.turns.pass();
    } catch (RuntimeException | Error e) {
      through.turns.fail(e);
      throw e;
    }
  }

  private void prepareRead(CpuSlot slot) {
    for (int i = 0, file = 0; i < layout.features().size(); i++) {
      if (layout.features().get(i).on() == Placement.DISK) {
        targets[file++] = diskTarget(slot, i);
      }
    }
    for (int group : disk.groups) {
      if (shared == null || !shared.cache.holds(group)) {
        disk.misses(group).of(slot.rows.of(group));
      }
    }
  }

  private long reserve(CpuSlot slot, int index) {
    PlacementPlan.Placed feature = layout.features().get(index);
    long bytes = slot.rows.of(feature.group()).count() * plan.rowBytesOf(feature.array());
    return slot.featureBuffer(index).reserve(bytes, 0);
  }

  private Lookup lookupOf(int file) {
    return lookups[files.onDisk().get(file).group()];
  }

  private long rowBytes(int file) {
    return files.onDisk().get(file).array().stored().rowBytes();
  }

  @Override
  public void close() {
    scope.close();
  }
}
