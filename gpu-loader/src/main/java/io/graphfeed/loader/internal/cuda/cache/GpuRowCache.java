package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Owns the memory of one GPU's feature cache, which {@code cache.cu} works on. Each feature group
 * has its own directory and slots, and a slot holds a row of each of the group's features. A group
 * with no slots is not cached.
 */
public final class GpuRowCache implements AutoCloseable {
  static final long ENTRY_BYTES = 8;

  private static final String WHAT = "the GPU cache";
  private static final long HAND_BYTES = 16;
  // A smaller share of the rows is not worth the lookups.
  private static final long SMALLEST_SHARE = 1000;
  // It shrinks by this share at least, since it is empty afterwards.
  private static final double LEAST_STEP = 0.125;

  /**
   * The device addresses and sizes of one group's tables, as in {@code cache.cu}'s {@code Lookup}.
   *
   * @param hand where the number of used slots is, and the next slot to consider for eviction
   */
  public record Directory(long entries, long rowCount, long rowInSlot, long slots, long hand) {
    public static final Directory NONE = new Directory(0, 0, 0, 0, 0);
  }

  private final Gpu gpu;
  private final List<HostFeature> features;

  private final Scope scope = new Scope();
  // Empty if there is no cache, as for a moment whenever it shrinks.
  private volatile List<Directory> directories = List.of();
  private List<GpuMemory> rows = List.of();

  public GpuRowCache(Gpu gpu, FeatureCaches plan, PlacementPlan.Cache size) {
    this.gpu = gpu;
    features = plan.features();
    List<Long> sizes = size.sizes();
    if (size.automatic()) {
      allocateAtMost(sizes);
    } else if (size.exists()) {
      directories = scope.orClose(() -> allocate(sizes, bytes -> gpu.memory().demand(bytes, WHAT)));
    }
  }

  private void allocateAtMost(List<Long> most) {
    for (List<Long> sizes = most;
        sizes.stream().anyMatch(size -> size > 0);
        sizes = smaller(sizes, LEAST_STEP)) {
      try {
        directories = allocate(sizes, bytes -> GpuMemory.onDevice(gpu, bytes, WHAT));
        return;
      } catch (GpuMemoryException e) {
        scope.close();
      }
    }
  }

  /** Every group gives up this share of its slots. */
  private List<Long> smaller(List<Long> sizes, double share) {
    List<Long> smaller = new ArrayList<>();
    for (int group = 0; group < sizes.size(); group++) {
      long size = (long) (sizes.get(group) * (1 - share));
      smaller.add(size < HostFeature.rowCount(features, group) / SMALLEST_SHARE ? 0 : size);
    }
    return smaller;
  }

  private List<Directory> allocate(List<Long> sizes, LongFunction<GpuMemory> memory) {
    rows =
        features.stream()
            .map(feature -> sizes.get(feature.group()) * feature.rowBytes())
            .map(bytes -> bytes == 0 ? GpuMemory.at(0) : scope.own(memory.apply(bytes)))
            .toList();
    return IntStream.range(0, sizes.size())
        .mapToObj(group -> allocateDirectory(group, sizes.get(group), memory))
        .toList();
  }

  private Directory allocateDirectory(int group, long slots, LongFunction<GpuMemory> memory) {
    if (slots == 0) {
      return Directory.NONE;
    }
    long rowCount = HostFeature.rowCount(features, group);
    long zeroed = rowCount * ENTRY_BYTES + HAND_BYTES;
    long entries = scope.own(memory.apply(zeroed + slots * Long.BYTES)).address();
    GpuMemory.zero(entries, zeroed);
    return new Directory(
        entries, rowCount, entries + zeroed, slots, entries + rowCount * ENTRY_BYTES);
  }

  public long bytes() {
    List<Directory> now = directories;
    return bytesOfSlots(now) + now.stream().mapToLong(one -> one.rowCount * ENTRY_BYTES).sum();
  }

  private long bytesOfSlots(List<Directory> of) {
    return IntStream.range(0, of.size())
        .mapToLong(
            group -> of.get(group).slots * (Long.BYTES + HostFeature.slotBytes(features, group)))
        .sum();
  }

  /** Starts again, empty and smaller. No fetch may be between its lookup and its delivery. */
  public void shrink(long neededBytes) {
    gpu.memory()
        .move(
            () -> {
              double share = Math.max(LEAST_STEP, 2.0 * neededBytes / bytesOfSlots(directories));
              List<Long> sizes = smaller(slots(), share);
              close();
              allocateAtMost(sizes);
            });
  }

  /** The number of slots of each group. */
  public List<Long> slots() {
    return directories.stream().map(Directory::slots).toList();
  }

  public Directory directory(int group) {
    List<Directory> now = directories;
    return group < now.size() ? now.get(group) : Directory.NONE;
  }

  /** The feature's cached rows, by slot. */
  public GpuMemory rows(HostFeature feature) {
    return rows.get(feature.index());
  }

  /** Copies from the host to this cache's GPU, which need not be entered. */
  void upload(long host, long device, long bytes) {
    gpu.run(() -> GpuMemory.upload(host, device, bytes));
  }

  @Override
  public void close() {
    directories = List.of();
    scope.close();
  }
}
