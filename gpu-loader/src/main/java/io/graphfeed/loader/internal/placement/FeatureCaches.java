package io.graphfeed.loader.internal.placement;

import io.graphfeed.dataset.StoredArray;
import io.graphfeed.dataset.internal.concurrent.SharedResources;
import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.placement.PlacementPlan.Cache;
import java.util.List;

/**
 * The caches in front of some features. They are made and shared together.
 *
 * @param gpus those that share them, or none on the CPU
 * @param sources the features that are not in GPU memory
 * @param onGpus in front of them all: the part on each GPU
 * @param ram in front of those on disk; each GPU has one
 */
public record FeatureCaches(
    List<Integer> gpus,
    List<Source> sources,
    List<Cache> onGpus,
    Cache ram,
    CachePolicy ramPolicy) {

  /** A feature behind the caches. */
  public record Source(StoredArray array, Placement on, int group) {}

  /** The key of a resource that belongs to the caches, and is dropped with them. */
  public record Key(FeatureCaches caches, Object part) implements SharedResources.ArraysKey {
    @Override
    public List<StoredArray> arrays() {
      return caches.arrays();
    }
  }

  public Key key(Object part) {
    return new Key(this, part);
  }

  /** The GPU cache, or the largest part of a unified one. No other has a group that it lacks. */
  public Cache gpu() {
    Cache largest = Cache.NONE;
    for (int i = 0; i < onGpus.size(); i++) {
      largest = onGpus.get(i).bytes() > largest.bytes() ? onGpus.get(i) : largest;
    }
    return largest;
  }

  public boolean unified() {
    return gpus.size() > 1 && gpu().exists();
  }

  /** On all the GPUs, and in one RAM cache. */
  public long slots() {
    return onGpus.stream().mapToLong(Cache::size).sum() + ram.size();
  }

  /** Of the RAM caches of all the GPUs. */
  long ramBytes() {
    return ram.bytes() * Math.max(1, gpus.size());
  }

  List<StoredArray> arrays() {
    return sources.stream().map(Source::array).toList();
  }

  /** The groups that have a source. They are the layout's first. */
  public int groupCount() {
    return sources.isEmpty() ? 0 : sources.get(sources.size() - 1).group + 1;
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
    return new FeatureCaches(
        gpus,
        sources,
        List.of(CacheBudgetSplit.cacheOf(sources, rows, gpu().automatic())),
        ram,
        ramPolicy);
  }
}
