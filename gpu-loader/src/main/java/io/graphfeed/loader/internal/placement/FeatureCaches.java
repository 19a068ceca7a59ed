package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cache.RowSpan;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Describes the GPU and RAM caches in front of some features. Loaders whose descriptions are equal
 * share the caches.
 *
 * @param gpus the GPUs that share them, or none on the CPU
 * @param features those that are not in GPU memory, in order of group
 * @param onGpus the cache on each GPU, in front of all these features
 * @param ram the cache in front of the features on disk or sharded; each GPU has its own
 * @param traffic by group: how many rows the first loader wanted, by which the caches are divided
 */
public record FeatureCaches(
    List<Integer> gpus,
    List<HostFeature> features,
    List<Cache> onGpus,
    Cache ram,
    CachePolicy ramPolicy,
    List<Long> traffic) {

  /**
   * A feature that is not in GPU memory, at this index in {@link #features()}.
   *
   * @param ownRows this host's range, if it is sharded
   */
  public record HostFeature(
      int index, StoredArray array, Placement on, int group, RowSpan ownRows) {
    public long rowBytes() {
      return array.rowBytes();
    }

    /** Whether kernels cannot read it themselves. */
    public boolean servedByHost() {
      return on != Placement.PINNED;
    }

    /** Whether it is slow enough to be behind the RAM cache, if there is one. */
    public boolean behindRamCache() {
      return on == Placement.DISK || on == Placement.SHARDED;
    }

    /** The number of rows in a group, or 0 if none of these features is in it. */
    public static long rowCount(List<HostFeature> features, int group) {
      return in(features, group).mapToLong(one -> one.array.rows()).findAny().orElse(0);
    }

    /** The rows of a group that this host has of all these features, and so need no caching. */
    public static RowSpan ownRows(List<HostFeature> features, int group) {
      return in(features, group)
          .map(HostFeature::ownRows)
          .min(Comparator.comparingLong(RowSpan::length))
          .orElse(RowSpan.NONE);
    }

    /** The size of one row of each of these features that is in a group. */
    public static long slotBytes(List<HostFeature> features, int group) {
      return in(features, group).mapToLong(HostFeature::rowBytes).sum();
    }

    private static Stream<HostFeature> in(List<HostFeature> features, int group) {
      return features.stream().filter(feature -> feature.group == group);
    }
  }

  /** The key of a resource that belongs to the caches, and is dropped with them. */
  record Key(FeatureCaches caches, Object resource) implements SharedResources.ArraysKey {
    @Override
    public List<StoredArray> arrays() {
      return caches.features.stream().map(HostFeature::array).toList();
    }
  }

  public Object key(Object resource) {
    return new Key(this, resource);
  }

  /** The largest GPU cache. It has slots for every group that any other has slots for. */
  public Cache gpu() {
    Cache largest = Cache.NONE;
    for (int i = 0; i < onGpus.size(); i++) {
      largest = onGpus.get(i).bytes() > largest.bytes() ? onGpus.get(i) : largest;
    }
    return largest;
  }

  /** Whether several GPUs pool their caches. */
  public boolean unified() {
    return gpus.size() > 1 && gpu().exists();
  }

  /** The number of slots on all the GPUs and in one RAM cache. */
  public long slots() {
    return onGpus.stream().mapToLong(Cache::size).sum() + ram.size();
  }

  /** The size of all the GPUs' RAM caches together. */
  long ramBytes() {
    return ram.bytes() * Math.max(1, gpus.size());
  }

  public List<HostFeature> features(Predicate<HostFeature> wanted) {
    return features.stream().filter(wanted).toList();
  }

  /** The number of groups that these features are in. They are the plan's first groups. */
  public int groupCount() {
    return features.isEmpty() ? 0 : features.get(features.size() - 1).group + 1;
  }

  /** Whether host threads must read any of the features for the GPU. */
  public boolean servedByHost() {
    return features.stream().anyMatch(HostFeature::servedByHost);
  }

  public boolean exist() {
    return gpu().exists() || ram.exists();
  }

  public boolean ramLooksAhead() {
    return ram.exists() && ramPolicy == CachePolicy.LOOKAHEAD;
  }

  public boolean lookAhead() {
    return (gpu().exists() && !unified()) || ramLooksAhead();
  }

  FeatureCaches withGpuRows(List<Long> rows) {
    Cache shrunk = CacheBudgetSplit.cacheOf(features, rows, gpu().automatic(), /* inRam= */ false);
    return new FeatureCaches(gpus, features, List.of(shrunk), ram, ramPolicy, traffic);
  }
}
