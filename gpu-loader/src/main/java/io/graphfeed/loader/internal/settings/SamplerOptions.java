package io.graphfeed.loader.internal.settings;

import io.graphfeed.loader.Expand;
import io.graphfeed.loader.Subgraph;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sampler's fanouts, and the options that its method either honours or refuses. Copies share its
 * arrays and map, which never change.
 */
public final class SamplerOptions extends CopyableOptions<SamplerOptions> {
  private static final long serialVersionUID = 1;

  public int[] fanouts = {};
  public Map<String, int[]> fanoutsByType = Map.of();
  public boolean perEdgeType;
  public Expand expand = Expand.ALL;

  public boolean disjoint;
  public Subgraph subgraph = Subgraph.DIRECTIONAL;
  public boolean layerDependency;
  public int batchPeriod = 1;
  public boolean replace;
  public boolean weighted;

  /** The edge feature that stands in for the dataset's weights. */
  public @Nullable String weightFeature;

  public boolean masked;

  /** With neither this nor {@link #ignoresTime}, the seeds decide. */
  public boolean temporal;

  public boolean ignoresTime;
  public @Nullable Boolean seesEqualTimes;
  public boolean mostRecent;

  /** In the dataset's unit: 0 if there is none, or if it is a duration. */
  public long window;

  public @Nullable Duration windowDuration;

  public boolean overlapGraphFetch;

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(Arrays.toString(fanouts));
    text.append(perEdgeType ? " per edge type" : "");
    fanoutsByType.forEach((type, own) -> text.append(", " + type + Arrays.toString(own)));
    return text
        + (layerDependency ? ", layer dependency" : "")
        + (batchPeriod > 1 ? ", batch dependency " + batchPeriod : "")
        + (expand == Expand.NEW ? ", from new nodes" : "")
        + (disjoint ? ", disjoint" : "")
        + (subgraph == Subgraph.DIRECTIONAL ? "" : ", " + subgraph)
        + (replace ? ", with replacement" : "")
        + (masked ? ", masked" : weighted ? ", weighted" : "")
        + (weightFeature == null ? "" : " by " + weightFeature)
        + (mostRecent ? ", most recent" : temporal ? ", temporal" : "")
        + (ignoresTime ? ", ignoring time" : "")
        + (seesEqualTimes == null
            ? ""
            : seesEqualTimes ? ", with equal times" : ", strictly earlier")
        + (window > 0 ? ", window " + window : "")
        + (windowDuration == null ? "" : ", window " + windowDuration);
  }
}
