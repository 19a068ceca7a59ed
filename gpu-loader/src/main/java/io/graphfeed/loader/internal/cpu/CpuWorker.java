package io.graphfeed.loader.internal.cpu;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.Scope;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.BatchRecipe;
import io.graphfeed.loader.internal.cache.Moves;
import io.graphfeed.loader.internal.cache.RowList;
import io.graphfeed.loader.internal.host.DiskFetch;
import io.graphfeed.loader.internal.host.OpenFiles;
import io.graphfeed.loader.internal.host.RowGather;
import io.graphfeed.loader.internal.host.Workers;
import io.graphfeed.loader.internal.place.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread of the CPU back end: it samples, and fetches through the RAM cache and the files. */
final class CpuWorker implements Workers.Worker<CpuSlot> {
  private final List<Layout.Placed> features;
  private final boolean wideIds;
  private final OpenFiles files;
  private final @Nullable SharedRamCache shared;
  private final Scope scope = new Scope();
  private final HostSampler sampler;
  private final DiskFetch disk;
  private final SharedRamCache.Lookup lookup = scope.own(new SharedRamCache.Lookup());
  private final RowGather gather = new RowGather();
  private final List<RowList> upcoming = new ArrayList<>();
  // Where the batch's rows of each feature on disk go.
  private final long[] targets;
  private long fetchBegin;

  CpuWorker(BatchRecipe recipe, Layout layout, OpenFiles files, @Nullable SharedRamCache shared) {
    this.features = layout.features();
    this.wideIds = recipe.idType() == DType.INT64;
    this.files = files;
    this.shared = shared;
    sampler = scope.own(new HostSampler(recipe, files));
    disk = scope.own(new DiskFetch(files.onDisk()));
    targets = new long[files.onDisk().size()];
  }

  @Override
  public void sample(CpuSlot slot) {
    sampler.fill(slot.batch);
    slot.batch.show(slot.rows);
  }

  @Override
  public void plan(CpuSlot slot) {
    fetchBegin = System.nanoTime();
    if (shared != null) {
      upcoming.clear();
      for (int i = 0; i < slot.upcoming.size(); i++) {
        upcoming.add(slot.upcoming.get(i).rows);
      }
      try {
        shared.lookUp(slot.rows, upcoming, lookup);
      } catch (RuntimeException | Error e) {
        shared.turns.fail(e);
        throw e;
      }
    }
  }

  @Override
  public void finish(CpuSlot slot) {
    if (targets.length > 0) {
      fetchFromDisk(slot);
    }
    for (int i = 0; i < features.size(); i++) {
      if (features.get(i).on() == Placement.CPU) {
        StoredArray array = features.get(i).array();
        files.checkUnchanged();
        gather.copy(
            files.mapped(array),
            slot.batch.nodes(),
            wideIds,
            slot.rows.count(),
            slot.featureBuffer(i));
        files.checkUnchanged();
      }
    }
    slot.counters().fetchNanos = System.nanoTime() - fetchBegin;
  }

  private void fetchFromDisk(CpuSlot slot) {
    if (shared == null) {
      reserveTargets(slot);
      disk.read(lookup.misses.of(slot.rows), slot.rows.count(), targets, slot.counters());
      return;
    }
    try {
      reserveTargets(slot);
      copyHits(shared, lookup.readyHits);
      disk.read(lookup.misses, slot.rows.count(), targets, slot.counters());
      shared.turns.await(lookup.turn);
      copyHits(shared, lookup.laterHits);
      for (int i = 0; i < targets.length; i++) {
        gather.move(targets[i], rowBytes(i), lookup.stores, shared.cache.rows(i).address());
      }
      shared.turns.pass();
    } catch (RuntimeException | Error e) {
      shared.turns.fail(e);
      throw e;
    }
  }

  private void reserveTargets(CpuSlot slot) {
    for (int i = 0, file = 0; i < features.size(); i++) {
      if (features.get(i).on() == Placement.DISK) {
        targets[file] = slot.featureBuffer(i).reserve(slot.rows.count() * rowBytes(file), 0);
        file++;
      }
    }
  }

  private void copyHits(SharedRamCache from, Moves hits) {
    for (int i = 0; i < targets.length; i++) {
      gather.move(from.cache.rows(i).address(), rowBytes(i), hits, targets[i]);
    }
  }

  private long rowBytes(int file) {
    return files.onDisk().get(file).stored().rowBytes();
  }

  @Override
  public void close() {
    scope.close();
  }
}
