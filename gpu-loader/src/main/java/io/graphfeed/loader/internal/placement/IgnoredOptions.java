package io.graphfeed.loader.internal.placement;

import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.settings.SamplerOptions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the options that were set and that a layout leaves with nothing to do. */
public final class IgnoredOptions {
  private static final String ON_CPU = "batches are made on the CPU";

  private final Map<String, String> reasons = new LinkedHashMap<>();

  private IgnoredOptions() {}

  /** The reason for each, by the name of the method that set it. */
  public static Map<String, String> of(
      TierOptions options, SamplerOptions sampler, PlacementPlan layout, boolean onGpu) {
    IgnoredOptions ignored = new IgnoredOptions();
    ignored.findFeatureOptions(options, layout, onGpu);
    ignored.findGraphOptions(options, sampler, layout, onGpu);
    return Collections.unmodifiableMap(ignored.reasons);
  }

  private void findFeatureOptions(TierOptions options, PlacementPlan layout, boolean onGpu) {
    boolean noFeatures = layout.features().isEmpty();
    note("gpuReserve", options.gpuReserve, !onGpu, ON_CPU);
    note("gpuCache", options.gpuCache, !onGpu, ON_CPU);
    note("gpuCache", options.gpuCache, noFeatures, "no features are fetched");
    note(
        "gpuCache",
        options.gpuCache,
        layout.caches().sources().isEmpty(),
        "the features are in GPU memory");
    noteTooSmall("gpuCache", options.gpuCache, layout.caches().gpu());
    note("cpuCache", options.cpuCache, noFeatures, "no features are fetched");
    note(
        "cpuCache",
        options.cpuCache,
        layout.featuresOn(Placement.DISK).isEmpty(),
        "no feature is on disk");
    noteTooSmall("cpuCache", options.cpuCache, layout.caches().ram());
    note(
        "cpuCachePolicy",
        options.cpuCachePolicy,
        !layout.caches().ram().exists(),
        "there is no RAM cache");
    note(
        "lookahead",
        options.lookahead,
        !layout.caches().lookAhead(),
        "no cache has the lookahead policy");

    note("peerSpeedup", options.peerSpeedup, !layout.caches().unified(), "no GPUs pool a cache");
    note("prewarm", options.prewarm, !layout.caches().exist(), "there is no feature cache");
  }

  private void findGraphOptions(
      TierOptions options, SamplerOptions sampler, PlacementPlan layout, boolean onGpu) {
    String unpinned = onGpu ? "the graph is not in pinned memory" : ON_CPU;
    note("gpuGraphCache", options.gpuGraphCache, layout.graphOn() != Placement.PINNED, unpinned);
    note(
        "overlapGraphFetch",
        sampler,
        sampler.overlapGraphFetch && layout.graphOn() != Placement.PINNED,
        unpinned);
    note(
        "gpuGraphCacheThreshold",
        options.gpuGraphCacheThreshold,
        !layout.graphCache().exists(),
        "there is no GPU graph cache");
  }

  private void noteTooSmall(String option, @Nullable CacheSize size, PlacementPlan.Cache cache) {
    note(
        option,
        size,
        size != null && size.amount() > 0 && !cache.exists(),
        "the cache's tables leave no room for a row");
  }

  private void note(String option, @Nullable Object value, boolean ignored, String reason) {
    if (value != null && ignored) {
      reasons.putIfAbsent(option, reason);
    }
  }
}
