package io.graphfeed.loader.internal.cuda.cache;

import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import io.graphfeed.loader.internal.cuda.driver.GpuMemoryException;
import io.graphfeed.loader.internal.placement.FeatureCaches;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import io.graphfeed.loader.internal.placement.PlacementPlan;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * The memory of the GPU feature cache, laid out as {@code cache.cu} says. Each feature group has
 * its own slots, and a slot holds a row of each of the group's sources. Fetches pass a group with
 * no slots by.
 */
public final class GpuRowCache implements AutoCloseable {
  static final long CELL_BYTES = 8;

  private static final String WHAT = "the GPU cache";
  private static final long HAND_BYTES = 16;
  // A smaller share of the rows is not worth the lookups.
  private static final long SMALLEST_SHARE = 1000;
  // It shrinks by this share at least, since it is empty afterwards.
  private static final double LEAST_STEP = 0.125;

  /** One group's directory: its fields of a {@code Lookup}. */
  public record Part(long cells, long rowCount, long owners, long slots, long hand) {
    public static final long BYTES = 5 * Long.BYTES;
    public static final Part NONE = new Part(0, 0, 0, 0, 0);

    public void write(long address) {
      Memory.putLong(address, 0, cells);
      Memory.putLong(address, 1, rowCount);
      Memory.putLong(address, 2, owners);
      Memory.putLong(address, 3, slots);
      Memory.putLong(address, 4, hand);
    }
  }

  private final Gpu gpu;
  private final List<Source> sources;
  private final long[] rowCounts;
  private final long[] slotBytes;
  private final Scope scope = new Scope();
  // Empty if there is no cache, as for a moment whenever it shrinks.
  private volatile List<Part> parts = List.of();
  private List<GpuMemory> rows = List.of();

  public GpuRowCache(Gpu gpu, FeatureCaches plan, PlacementPlan.Cache size) {
    this.gpu = gpu;
    sources = plan.sources();
    rowCounts = new long[plan.groupCount()];
    slotBytes = new long[rowCounts.length];
    for (Source source : sources) {
      rowCounts[source.group()] = source.array().rows();
      slotBytes[source.group()] += source.array().rowBytes();
    }
    List<Long> sizes = size.sizes();
    if (size.automatic()) {
      allocateAtMost(sizes);
    } else if (size.exists()) {
      parts = scope.orClose(() -> allocate(sizes, bytes -> gpu.space().demand(bytes, WHAT)));
    }
  }

  private void allocateAtMost(List<Long> most) {
    for (List<Long> sizes = most;
        sizes.stream().anyMatch(size -> size > 0);
        sizes = smaller(sizes, LEAST_STEP)) {
      try {
        parts = allocate(sizes, bytes -> GpuMemory.onDevice(gpu, bytes, WHAT));
        return;
      } catch (GpuMemoryException e) {
        scope.close();
      }
    }
  }

  /** Every group gives up this share of its slots. */
  private List<Long> smaller(List<Long> sizes, double share) {
    return IntStream.range(0, sizes.size())
        .mapToObj(
            group -> {
              long size = (long) (sizes.get(group) * (1 - share));
              return size < rowCounts[group] / SMALLEST_SHARE ? 0 : size;
            })
        .toList();
  }

  private List<Part> allocate(List<Long> sizes, LongFunction<GpuMemory> memory) {
    rows =
        sources.stream()
            .map(source -> sizes.get(source.group()) * source.array().rowBytes())
            .map(bytes -> bytes == 0 ? GpuMemory.at(0) : scope.own(memory.apply(bytes)))
            .toList();
    return IntStream.range(0, sizes.size())
        .mapToObj(group -> directory(rowCounts[group], sizes.get(group), memory))
        .toList();
  }

  private Part directory(long rowCount, long slots, LongFunction<GpuMemory> memory) {
    if (slots == 0) {
      return Part.NONE;
    }
    long zeroed = rowCount * CELL_BYTES + HAND_BYTES;
    long cells = scope.own(memory.apply(zeroed + slots * Long.BYTES)).address();
    GpuMemory.zero(cells, zeroed);
    return new Part(cells, rowCount, cells + zeroed, slots, cells + rowCount * CELL_BYTES);
  }

  public long bytes() {
    List<Part> now = parts;
    return bytesOfSlots(now) + now.stream().mapToLong(part -> part.rowCount * CELL_BYTES).sum();
  }

  private long bytesOfSlots(List<Part> of) {
    return IntStream.range(0, of.size())
        .mapToLong(group -> of.get(group).slots * (Long.BYTES + slotBytes[group]))
        .sum();
  }

  /** Starts again, empty and smaller. Only while no fetch is between its two halves. */
  public void shrink(long neededBytes) {
    gpu.space()
        .move(
            () -> {
              double share = Math.max(LEAST_STEP, 2.0 * neededBytes / bytesOfSlots(parts));
              List<Long> sizes = smaller(slots(), share);
              close();
              allocateAtMost(sizes);
            });
  }

  /** By group. */
  public List<Long> slots() {
    return parts.stream().map(Part::slots).toList();
  }

  public Part part(int group) {
    List<Part> now = parts;
    return group < now.size() ? now.get(group) : Part.NONE;
  }

  /** The slots of the source at this index. */
  public GpuMemory rows(int source) {
    return rows.get(source);
  }

  @Override
  public void close() {
    parts = List.of();
    scope.close();
  }
}
