package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.device.DeviceOptions;
import io.graphfeed.loader.internal.shard.Membership;
import java.io.Serializable;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link LoaderBuilder} that says where batches are made, and with what. None of
 * these options changes a batch.
 */
public abstract sealed class LoaderTuning implements Serializable permits LoaderBuilder {
  private static final long serialVersionUID = 1;
  private static final int MAX_THREADS = 1024;

  DeviceOptions run = new DeviceOptions();
  transient @Nullable ShardGroup group;

  LoaderTuning() {}

  private LoaderBuilder self() {
    return (LoaderBuilder) this;
  }

  /** Default: {@link Device#AUTO}. */
  public LoaderBuilder device(Device device) {
    run.device = device;
    return self();
  }

  /** Makes {@link Device#AUTO} leave the GPUs alone, and give this reason in the plan. */
  public LoaderBuilder preferCpu(String reason) {
    run.cpuReason = reason;
    return self();
  }

  /** The CUDA ordinal of the GPU, if one is used. Default: 0. */
  public LoaderBuilder gpu(int ordinal) {
    run.gpu = inRange("the GPU ordinal", ordinal, 0, Integer.MAX_VALUE);
    return self();
  }

  /**
   * All the GPUs that this process loads for, each with its own loader and {@link #gpu}. Those with
   * fast links pool their feature caches, and automatic RAM caches are divided among them.
   */
  public LoaderBuilder gpus(int... ordinals) {
    run.tiers.gpus =
        Arrays.stream(ordinals)
            .map(ordinal -> inRange("a GPU ordinal", ordinal, 0, Integer.MAX_VALUE))
            .distinct()
            .sorted()
            .boxed()
            .toList();
    return self();
  }

  /**
   * How many times as fast a GPU reads a peer's memory as pinned memory. Above 1, any GPUs that can
   * read each other pool their caches. Default: 8 over NVLink, and otherwise 1.
   */
  public LoaderBuilder peerSpeedup(double times) {
    require(times > 0 && Double.isFinite(times), "the peer speed-up is above 0, not %s", times);
    run.tiers.peerSpeedup = times;
    return self();
  }

  /** Any placement but {@link Placement#DISK}. On {@link Placement#CPU}, host threads sample. */
  public LoaderBuilder graphOn(Placement placement) {
    require(
        placement != Placement.DISK, "a graph that stays in its file is mapped: place it on cpu");
    run.tiers.graphOn = placement;
    return self();
  }

  public LoaderBuilder featuresOn(Placement placement) {
    run.tiers.featuresOn = placement;
    return self();
  }

  /** Places one feature apart from the rest. */
  public LoaderBuilder featureOn(String name, Placement placement) {
    Map<String, Placement> places = new HashMap<>(run.tiers.featureOn);
    places.put(name, placement);
    run.tiers.featureOn = Map.copyOf(places);
    return self();
  }

  /**
   * The ranks whose hosts can each hold a part of the dataset. It does not divide the batches; see
   * {@link LoaderBuilder#rank}. A builder that is serialized loses it.
   */
  public LoaderBuilder group(ShardGroup group) {
    this.group = group;
    return self();
  }

  /**
   * Whether each host of the {@link #group} holds only a part of the features that have no stated
   * placement, and of the graph if that does not fit. Default: if together they do not fit the
   * smallest host's RAM.
   */
  public LoaderBuilder sharded(boolean sharded) {
    run.tiers.sharded = sharded;
    return self();
  }

  /** How long another rank may owe a reply in silence. Default: the {@link #group}'s time. */
  public LoaderBuilder peerTimeout(Duration timeout) {
    run.tiers.peerTimeout = Membership.checked(timeout);
    return self();
  }

  /** A cache in GPU memory. Features with no stated placement then stay off the GPU. */
  public LoaderBuilder gpuCache(CacheSize size) {
    run.tiers.gpuCache = size;
    return self();
  }

  /** A cache in RAM. Features with no stated placement then stay on disk, or are sharded. */
  public LoaderBuilder cpuCache(CacheSize size) {
    run.tiers.cpuCache = size;
    return self();
  }

  /** Default: {@link CachePolicy#LOOKAHEAD}, which a single GPU's cache always uses. */
  public LoaderBuilder cpuCachePolicy(CachePolicy policy) {
    run.tiers.cpuCachePolicy = policy;
    return self();
  }

  /**
   * How many batches {@link CachePolicy#LOOKAHEAD} sees ahead, up to 63, of which a GPU's cache
   * sees 15. Sharded features are fetched that many batches earlier. Default: 8, or more for a RAM
   * cache that holds many batches' rows.
   */
  public LoaderBuilder lookahead(int batches) {
    run.tiers.lookahead = inRange("the look-ahead", batches, 0, LookaheadWindow.MAX_BATCHES);
    return self();
  }

  /**
   * Fills new caches with the rows that are most frequent in this many batches, sampled for the
   * purpose. Default: by the caches' size, or 0 if no cache has {@link CachePolicy#LOOKAHEAD}.
   */
  public LoaderBuilder prewarm(int batches) {
    run.tiers.prewarm =
        inRange("the number of pre-sampled batches", batches, 0, RowFrequencies.MAX_BATCHES);
    return self();
  }

  /** Keeps up to this many edges of a pinned graph in GPU memory. */
  public LoaderBuilder gpuGraphCache(long edges) {
    require(edges >= 0, "the number of cached edges is 0 or more, not %d", edges);
    run.tiers.gpuGraphCache = edges;
    return self();
  }

  /** The batches that sample from a node before its in-edges enter the graph cache. Default: 1. */
  public LoaderBuilder gpuGraphCacheThreshold(int visits) {
    run.tiers.gpuGraphCacheThreshold =
        inRange("the graph caching threshold", visits, 1, Integer.MAX_VALUE);
    return self();
  }

  /**
   * The GPU memory that automatic placement leaves free for the model, beyond what is in use when
   * the loader is built. Default: a quarter of the card or 8 GiB, whichever is more, but at most
   * half of the card.
   */
  public LoaderBuilder gpuReserve(long bytes) {
    require(bytes >= 0, "the GPU reserve is 0 or more, not %d", bytes);
    run.tiers.gpuReserve = bytes;
    return self();
  }

  /**
   * The RAM that automatic placement may give to this dataset's arrays and caches. Default: the
   * container's limit, less the heap and the batches.
   */
  public LoaderBuilder ramBudget(long bytes) {
    require(bytes >= 0, "the RAM budget is 0 or more, not %d", bytes);
    run.tiers.ramBudget = bytes;
    return self();
  }

  /**
   * This process's part of the default RAM budget, where several load on one host with no container
   * each. Mapped files and pinned arrays are not divided, since processes share those. Default: an
   * equal part under {@code torchrun} or {@code mpirun}, and otherwise 1.
   */
  public LoaderBuilder hostShare(double share) {
    require(
        share > 0 && share <= 1, "the share of the host is above 0 and at most 1, not %s", share);
    run.tiers.hostShare = share;
    return self();
  }

  /** Whether files that are mapped or on disk are read once for their checksums. Default: true. */
  public LoaderBuilder verifyFiles(boolean verify) {
    run.tiers.verifyFiles = verify;
    return self();
  }

  /** Threads that sample on the CPU. Default: one per core, up to 16. */
  public LoaderBuilder threads(int threads) {
    run.threads = inRange("the number of threads", threads, 1, MAX_THREADS);
    return self();
  }

  /** Batches made ahead of the consumer. Default: one per thread, or 2 on CUDA. */
  public LoaderBuilder prefetch(int batches) {
    run.prefetch = inRange("the prefetch depth", batches, 0, MAX_THREADS);
    return self();
  }

  /** How many batches may be {@linkplain Minibatch#retain retained} at once. Default: 16. */
  public LoaderBuilder retainLimit(int batches) {
    run.retainLimit = inRange("the retain limit", batches, 0, Integer.MAX_VALUE);
    return self();
  }

  /** Lets tests reach the growth of GPU buffers with a small graph. */
  LoaderBuilder firstGpuBufferBytes(long bytes) {
    run.firstGpuBufferBytes = bytes;
    return self();
  }

  /** True if an option asks for shards, false if one forbids them, and otherwise empty. */
  public Optional<Boolean> sharded() {
    return run.tiers.asksForShards() ? Optional.of(true) : Optional.ofNullable(run.tiers.sharded);
  }

  /** The peer timeout, if one was set. */
  public Optional<Duration> peerTimeout() {
    return Optional.ofNullable(run.tiers.peerTimeout);
  }

  /** The thread count, if one was set. */
  public OptionalInt threads() {
    return run.threads == null ? OptionalInt.empty() : OptionalInt.of(run.threads);
  }

  /** False if the options settle on the CPU. It touches no device. */
  public boolean mayUseGpu() {
    Device required = run.requiredDevice();
    return required == Device.CUDA || (required == Device.AUTO && run.cpuReason == null);
  }

  static int inRange(String what, int value, int min, int max) {
    require(value >= min && value <= max, "%s is %d to %d, not %d", what, min, max, value);
    return value;
  }
}
