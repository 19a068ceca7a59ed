package io.graphfeed.loader.internal.place;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.loader.Placement;
import java.util.List;

/**
 * Where one loader's arrays are, and the caches in front of them.
 *
 * @param graph the two arrays of the topology, then the seeds and labels if there are any
 */
public record Layout(
    List<Placed> graph, List<Placed> features, FeatureCaches caches, Cache graphCache) {
  /** The GPU graph cache's directory entry. */
  public static final int GRAPH_CACHE_BYTES_PER_NODE = 8;

  /**
   * An array's place.
   *
   * @param automatic the planner chose the place
   * @param exceedsRam it is mapped, but too large for its pages to stay in memory
   */
  public record Placed(StoredArray array, Placement on, boolean automatic, boolean exceedsRam) {}

  /** {@code size} is in rows or edges, and 0 if there is no cache. {@code bytes} is its total. */
  public record Cache(long size, long bytes, boolean automatic) {
    public static final Cache NONE = new Cache(0, 0, false);

    public boolean exists() {
      return size > 0;
    }
  }

  /** After the GPU's caches have given memory back. */
  public Layout shrunkTo(long gpuRows, boolean graphCached) {
    return new Layout(
        graph, features, caches.withGpuRows(gpuRows), graphCached ? graphCache : Cache.NONE);
  }

  public Placement graphOn() {
    return graph.get(0).on;
  }

  public List<Placed> featuresOn(Placement placement) {
    return features.stream().filter(feature -> feature.on == placement).toList();
  }

  public List<Placed> featuresOffGpu() {
    return features.stream().filter(feature -> feature.on != Placement.GPU).toList();
  }
}
