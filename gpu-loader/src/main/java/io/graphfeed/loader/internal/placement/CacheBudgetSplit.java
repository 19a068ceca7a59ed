package io.graphfeed.loader.internal.placement;

import static java.util.Comparator.comparingDouble;

import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.placement.FeatureCaches.HostFeature;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Shares one cache's budget among feature groups, in proportion to their expected traffic. */
final class CacheBudgetSplit {
  // Where groups compete, one that would cache under a thousandth of its rows gets nothing.
  private static final long SMALLEST_SHARE = 1000;

  /** What a group's directory and each of its slots cost, in the budget's unit. */
  private record Demand(int group, long rows, long traffic, long perTable, long perSlot) {
    long mostSlots() {
      return Math.min(rows, EvictionPolicy.MAX_SLOTS);
    }
  }

  private CacheBudgetSplit() {}

  /**
   * Gives each group's number of slots, from each group's traffic. A cache {@code inRam} needs none
   * for this host's shard.
   */
  static List<Long> slots(
      List<HostFeature> behind, List<Long> traffic, CacheSize budget, boolean inRam) {
    List<Demand> demands = new ArrayList<>();
    for (int group = 0; group < traffic.size(); group++) {
      long rows = HostFeature.rowCount(behind, group);
      long cacheable = rows - (inRam ? HostFeature.ownRows(behind, group).length() : 0);
      if (cacheable > 0) {
        long perTable = budget.inBytes() ? rows * bytesPerRow(inRam) : 0;
        long perSlot = budget.inBytes() ? slotBytes(behind, group) : 1;
        demands.add(new Demand(group, cacheable, traffic.get(group), perTable, perSlot));
      }
    }
    // Groups that fit whole in their share come first, and leave the rest of it to the others.
    demands.sort(
        comparingDouble(d -> (d.perTable + d.mostSlots() * (double) d.perSlot) / d.traffic));
    while (true) {
      List<Long> slots = share(demands, traffic.size(), budget.amount());
      Optional<Demand> starved =
          demands.stream()
              .filter(demand -> slots.get(demand.group) <= (demand.rows - 1) / SMALLEST_SHARE)
              .max(comparingDouble(demand -> (double) demand.rows / demand.traffic));
      if (starved.isEmpty() || demands.size() == 1) {
        return List.copyOf(slots);
      }
      demands.remove(starved.get());
    }
  }

  private static List<Long> share(List<Demand> demands, int groups, long amount) {
    List<Long> slots = new ArrayList<>(Collections.nCopies(groups, 0L));
    long left = amount;
    long trafficLeft = demands.stream().mapToLong(Demand::traffic).sum();
    for (Demand demand : demands) {
      long share = Math.min(left, (long) Math.ceil(left * ((double) demand.traffic / trafficLeft)));
      long count = Math.min(demand.mostSlots(), (share - demand.perTable) / demand.perSlot);
      if (count > 0) {
        slots.set(demand.group, count);
        left -= demand.perTable + count * demand.perSlot;
      }
      trafficLeft -= demand.traffic;
    }
    return slots;
  }

  static Cache cacheOf(
      List<HostFeature> behind, List<Long> slots, boolean automatic, boolean inRam) {
    long bytes = 0;
    for (int group = 0; group < slots.size(); group++) {
      long table = HostFeature.rowCount(behind, group) * bytesPerRow(inRam);
      bytes += slots.get(group) == 0 ? 0 : table + slots.get(group) * slotBytes(behind, group);
    }
    return bytes == 0 ? Cache.NONE : new Cache(slots, bytes, automatic);
  }

  private static long bytesPerRow(boolean inRam) {
    return inRam ? EvictionPolicy.BYTES_PER_ROW : EvictionPolicy.GPU_BYTES_PER_ROW;
  }

  private static long slotBytes(List<HostFeature> behind, int group) {
    return EvictionPolicy.BYTES_PER_SLOT + HostFeature.slotBytes(behind, group);
  }
}
