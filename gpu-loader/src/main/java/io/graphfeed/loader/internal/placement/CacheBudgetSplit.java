package io.graphfeed.loader.internal.placement;

import static java.util.Comparator.comparingDouble;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.internal.cache.policy.EvictionPolicy;
import io.graphfeed.loader.internal.placement.FeatureCaches.Source;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.plan.FeatureGroup;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Shares one cache's budget among feature groups, in proportion to their expected traffic. */
final class CacheBudgetSplit {
  // Beside other groups, a smaller share of a group's rows is not worth its table.
  private static final long SMALLEST_SHARE = 1000;

  /** What a group would take of the budget, in the budget's unit. */
  private record Bid(int group, long rows, long traffic, long perTable, long perSlot) {
    long mostSlots() {
      return Math.min(rows, EvictionPolicy.MAX_SLOTS);
    }
  }

  private CacheBudgetSplit() {}

  /**
   * How often a batch can be expected to want the group's rows, beside other groups: each sampled
   * edge wants its own row and its source's, and any node may be a seed. It depends on the dataset
   * alone, so that loaders which state the same budget share their caches.
   */
  static long traffic(GraphDataset graph, FeatureGroup group) {
    return group.rowCount()
        + graph.edgeTypes().entrySet().stream()
            .filter(type -> !group.onEdges() && type.getKey().startsWith(group.typeName() + ":"))
            .mapToLong(type -> type.getValue())
            .sum();
  }

  /** The slots for each entry of {@code traffic}, which is by group. */
  static List<Long> slots(List<Source> behind, List<Long> traffic, CacheSize budget) {
    List<Bid> bids = new ArrayList<>();
    for (int group = 0; group < traffic.size(); group++) {
      long rows = rows(behind, group);
      if (rows > 0) {
        long perTable = budget.inBytes() ? rows * EvictionPolicy.BYTES_PER_ROW : 0;
        long perSlot = budget.inBytes() ? slotBytes(behind, group) : 1;
        bids.add(new Bid(group, rows, traffic.get(group), perTable, perSlot));
      }
    }
    // Those that a share covers whole come first, and leave the rest of it to the others.
    bids.sort(comparingDouble(b -> (b.perTable + b.mostSlots() * (double) b.perSlot) / b.traffic));
    while (true) {
      List<Long> slots = share(bids, traffic.size(), budget.amount());
      Optional<Bid> starved =
          bids.stream()
              .filter(bid -> slots.get(bid.group) <= (bid.rows - 1) / SMALLEST_SHARE)
              .max(comparingDouble(bid -> (double) bid.rows / bid.traffic));
      if (starved.isEmpty() || bids.size() == 1) {
        return List.copyOf(slots);
      }
      bids.remove(starved.get());
    }
  }

  private static List<Long> share(List<Bid> bids, int groups, long amount) {
    List<Long> slots = new ArrayList<>(Collections.nCopies(groups, 0L));
    long left = amount;
    long trafficLeft = bids.stream().mapToLong(Bid::traffic).sum();
    for (Bid bid : bids) {
      long share = Math.min(left, (long) Math.ceil(left * ((double) bid.traffic / trafficLeft)));
      long count = Math.min(bid.mostSlots(), (share - bid.perTable) / bid.perSlot);
      if (count > 0) {
        slots.set(bid.group, count);
        left -= bid.perTable + count * bid.perSlot;
      }
      trafficLeft -= bid.traffic;
    }
    return slots;
  }

  static Cache cacheOf(List<Source> behind, List<Long> slots, boolean automatic) {
    long bytes =
        IntStream.range(0, slots.size())
            .filter(group -> slots.get(group) > 0)
            .mapToLong(
                group ->
                    rows(behind, group) * EvictionPolicy.BYTES_PER_ROW
                        + slots.get(group) * slotBytes(behind, group))
            .sum();
    return bytes == 0 ? Cache.NONE : new Cache(slots, bytes, automatic);
  }

  private static long rows(List<Source> behind, int group) {
    return behind.stream()
        .filter(source -> source.group() == group)
        .mapToLong(source -> source.array().rows())
        .findAny()
        .orElse(0);
  }

  private static long slotBytes(List<Source> behind, int group) {
    return EvictionPolicy.BYTES_PER_SLOT
        + behind.stream()
            .filter(source -> source.group() == group)
            .mapToLong(source -> source.array().rowBytes())
            .sum();
  }
}
