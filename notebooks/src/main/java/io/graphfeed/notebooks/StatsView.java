package io.graphfeed.notebooks;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.loader.LoaderStats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Shows a loader's cache hits and misses, disk reads and waits. */
final class StatsView {
  private StatsView() {}

  static View of(LoaderStats stats) {
    Map<String, LoaderStats.Tier> tiers = new LinkedHashMap<>();
    tiers.put("GPU cache", stats.gpuCache());
    tiers.put("RAM cache", stats.cpuCache());
    tiers.put("Graph cache", stats.graphCache());
    tiers.values().removeIf(tier -> tier.lookups() == 0);
    if (tiers.isEmpty()) {
      return addTotals(Table.of().note("No cache had a lookup."), stats);
    }
    Table table = Table.of("Tier", "Lookups", "Misses", "Miss rate");
    BarChart chart = Chart.bars("Hits and misses", "", "Lookups");
    tiers.forEach(
        (name, tier) -> {
          table.row(name, tier.lookups(), tier.misses(), tier.missRate().orElseThrow());
          chart.bar("Hits", name, (double) (tier.lookups() - tier.misses()));
          chart.bar("Misses", name, (double) tier.misses());
        });
    return View.stack(List.of(addTotals(table, stats), chart));
  }

  private static Table addTotals(Table table, LoaderStats stats) {
    if (stats.peerHits() > 0) {
      table.note("Other GPUs served " + Text.count(stats.peerHits(), "hit") + ".");
    }
    if (stats.diskRequests() > 0) {
      table.note(
          "Read %s from disk in %s."
              .formatted(
                  Sizes.bytes(stats.diskBytesRead()), Text.count(stats.diskRequests(), "request")));
    }
    LoaderStats.Waits waits = stats.waits();
    return table.note(
        "Waited %s ms for sampling, %s ms for the disk and %s ms for copies."
            .formatted(
                millis(waits.samplingNanos()),
                millis(waits.diskNanos()),
                millis(waits.copyNanos())));
  }

  private static String millis(long nanos) {
    return Text.number(Math.rint(nanos / 1e6));
  }
}
