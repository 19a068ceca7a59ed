package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.unified.ReplicationPlan;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import io.graphfeed.loader.internal.placement.PlacementPlan.Placed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts a layout into words. */
public final class PlacementText {
  private PlacementText() {}

  /** {@code place} says where an array is now, in the words of {@link #place}. */
  public static String of(PlacementPlan layout, Function<Placed, String> place) {
    List<String> parts = new ArrayList<>();
    describe("graph", layout.graph().subList(0, 2), place, parts);
    describe("GPU graph cache", layout.graphCache(), "edges", "", parts);
    describe("features", layout.features(), place, parts);
    FeatureCaches caches = layout.caches();
    describe("GPU cache", caches.gpu(), "rows", split(layout, caches.gpu()), parts);
    String more = ", " + caches.ramPolicy() + split(layout, caches.ram());
    describe("RAM cache", caches.ram(), "rows", more, parts);
    return String.join(", ", parts);
  }

  /** {@code bands} is by group. */
  public static String pool(PlacementPlan layout, Map<Integer, ReplicationPlan> bands) {
    return "pooled over GPUs "
        + layout.caches().gpus()
        + bands.entrySet().stream()
            .map(group -> describe(group.getValue(), layout, group.getKey()))
            .collect(Collectors.joining());
  }

  private static String describe(ReplicationPlan bands, PlacementPlan layout, int group) {
    return String.format(
        Locale.ROOT,
        " (%s%,d rows replicated and %,d striped, for about %.0f%% local, %.0f%% peer and %.0f%% host reads)",
        layout.groups().size() == 1 ? "" : layout.groups().get(group).features().typeName() + ": ",
        bands.replicated(),
        bands.striped(),
        100 * bands.local(),
        100 * bands.peer(),
        100 * bands.host());
  }

  private static String split(PlacementPlan layout, Cache cache) {
    List<PlacementPlan.Group> groups = layout.groups();
    return groups.size() == 1
        ? ""
        : IntStream.range(0, groups.size())
            .filter(group -> cache.size(group) > 0)
            .mapToObj(
                group ->
                    String.format(
                        Locale.ROOT,
                        "%,d of %s",
                        cache.size(group),
                        groups.get(group).features().typeName()))
            .collect(Collectors.joining(", ", "; ", ""));
  }

  public static String place(Placed placed, Placement on) {
    String place = place(on, placed.exceedsRam());
    if (placed.unpinnable()) {
      return "could not be pinned, " + place;
    }
    return on == Placement.DISK && placed.automatic() ? "too large for RAM, " + place : place;
  }

  private static String place(Placement on, boolean exceedsRam) {
    return switch (on) {
      case GPU -> "in GPU memory";
      case PINNED -> "in pinned memory";
      case CPU -> exceedsRam ? "mapped from a file larger than the RAM budget" : "mapped";
      case DISK -> "read from disk";
      case AUTO -> throw new IllegalArgumentException("not yet placed");
    };
  }

  private static void describe(
      String what, List<Placed> arrays, Function<Placed, String> place, List<String> parts) {
    Map<String, Long> bytes =
        arrays.stream()
            .collect(
                Collectors.groupingBy(
                    place, LinkedHashMap::new, Collectors.summingLong(one -> one.array().bytes())));
    bytes.forEach((where, sum) -> parts.add("%s (%s) %s".formatted(what, Sizes.bytes(sum), where)));
  }

  private static void describe(
      String what, Cache cache, String unit, String more, List<String> parts) {
    if (cache.exists()) {
      parts.add(
          String.format(
              Locale.ROOT,
              "%s of %,d %s (%s%s)",
              what,
              cache.size(),
              unit,
              Sizes.bytes(cache.bytes()),
              more));
    }
  }
}
