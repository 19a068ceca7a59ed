package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.HostAllocator;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Internal;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.internal.attach.AttachedFeature;
import io.graphfeed.loader.internal.batch.Allocators;
import io.graphfeed.loader.internal.cache.LookaheadWindow;
import io.graphfeed.loader.internal.cache.RowFrequencies;
import io.graphfeed.loader.internal.device.DeviceOptions;
import io.graphfeed.loader.internal.plan.BatchPlan;
import io.graphfeed.loader.internal.sample.HopSize;
import io.graphfeed.loader.internal.seeds.GivenTimes;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** The options of a {@link Loader}. Their defaults are those of {@code graphfeed load}. */
public final class LoaderBuilder implements Serializable {
  private static final long serialVersionUID = 2;
  private static final int MAX_THREADS = 1024;

  private final transient GraphDataset dataset;
  private BatchOptions batches = new BatchOptions();
  private DeviceOptions run = new DeviceOptions();

  LoaderBuilder(GraphDataset dataset) {
    this.dataset = dataset;
  }

  /**
   * The task whose seeds are used, or that gives listed nodes their labels. Default: the first that
   * has the split, preferring one on nodes. If none has a training split, every node is a seed.
   */
  public LoaderBuilder task(String name) {
    batches.seeds.task = name;
    return this;
  }

  /** Default: the training split. */
  public LoaderBuilder split(Split split) {
    batches.seeds.split = split;
    return this;
  }

  public LoaderBuilder train() {
    return split(Split.TRAIN);
  }

  public LoaderBuilder validation() {
    return split(Split.VALIDATION);
  }

  public LoaderBuilder test() {
    return split(Split.TEST);
  }

  /** Uses every node as a seed, with no labels. */
  public LoaderBuilder allNodes() {
    batches.seeds.allNodes = true;
    return this;
  }

  /**
   * Uses every node of one type as a seed, with no labels, and in order unless you {@link #shuffle}
   * them. With {@link #asOf}, nodes that have a later time are left out.
   */
  public LoaderBuilder allOf(String nodeType) {
    batches.seeds.allOf = nodeType;
    if (batches.seeds.shuffle == null) {
      batches.seeds.shuffle = false;
    }
    return allNodes();
  }

  /**
   * Seeds that you list, in place of a task's. Nodes that lack labels get those of their task, and
   * their times too if it has times.
   */
  public LoaderBuilder seeds(Seeds seeds) {
    batches.listed = seeds;
    return this;
  }

  /** For inference one layer at a time: every node once, in order, with all its in-edges. */
  public LoaderBuilder layerwise() {
    return allNodes().shuffle(false).sample(Sampler.inSubgraph().perEdgeType());
  }

  /** Default: shuffled, except for the validation and test splits. */
  public LoaderBuilder shuffle(boolean shuffle) {
    batches.seeds.shuffle = shuffle;
    return this;
  }

  /** Default: {@code Sampler.neighbor(10, 10, 10)}. */
  public LoaderBuilder sample(Sampler sampler) {
    batches.sampler = sampler;
    return this;
  }

  /** One time for all seeds, in the dataset's unit. It makes the sampler temporal. */
  public LoaderBuilder asOf(long time) {
    batches.seeds.asOf = new GivenTimes(new long[] {time}, null);
    return this;
  }

  /** The same, for a dataset that knows the unit of its times. */
  public LoaderBuilder asOf(Instant time) {
    batches.seeds.asOf = GivenTimes.of(time);
    return this;
  }

  /** The start of that day in UTC. */
  public LoaderBuilder asOf(LocalDate day) {
    return asOf(day.atStartOfDay(ZoneOffset.UTC).toInstant());
  }

  /** For seeds that are edges. Default: none. */
  public LoaderBuilder negatives(Negatives negatives) {
    batches.seeds.negatives = negatives;
    return this;
  }

  /**
   * For seeds that are edges. Default: {@link Exclusion#SEEDS_AND_REVERSES} for listed edges, and
   * for link prediction where time does not hide a seed's own edge; otherwise none.
   */
  public LoaderBuilder exclude(Exclusion exclusion) {
    batches.seeds.exclusion = exclusion;
    return this;
  }

  /** Excludes only reverses of one type for seeds of another. Default: those of every type. */
  public LoaderBuilder reverseType(String edgeType, String reverse) {
    Map<String, String> types = new HashMap<>(batches.seeds.reverseTypes);
    types.put(edgeType, reverse);
    batches.seeds.reverseTypes = Map.copyOf(types);
    return this;
  }

  /** Gives batches the id of each edge, and its type if there are several. */
  public LoaderBuilder edgeIds() {
    batches.edgeIds = true;
    return this;
  }

  /** The edge features to fetch, named as for {@link #features}. They bring {@link #edgeIds}. */
  public LoaderBuilder edgeFeatures(String... names) {
    batches.edgeFeatures = List.of(names);
    return this;
  }

  /**
   * The node features to fetch. Where there are several node types, {@code type/name} is one type's
   * feature, and a bare name stands for every type that has it. Default: all but a saved graph's
   * labels and masks. With no names, none is fetched.
   */
  public LoaderBuilder features(String... names) {
    batches.features = List.of(names);
    return this;
  }

  /**
   * Floating-point features arrive in this type, converted as they are gathered: float32, float16
   * or bfloat16. Labels and other features keep their types. Default: as stored.
   */
  public LoaderBuilder cast(DType dtype) {
    require(
        dtype.isFloatingPoint() && dtype != DType.FLOAT64,
        "features are cast to float32, float16 or bfloat16, not to %s",
        dtype);
    batches.cast = dtype;
    return this;
  }

  /**
   * Fetches a {@code .npy} file with a row per node as one more feature.
   *
   * @param name {@code type/name} where there are several node types
   */
  public LoaderBuilder attach(String name, Path file) {
    return attach(new AttachedFeature(name, file.toAbsolutePath().toString(), false));
  }

  /** Finishes a layer's output, and fetches it as one more feature of its node type. */
  public LoaderBuilder attach(String name, LayerOutput output) {
    return attach(output.finishAs(name));
  }

  private LoaderBuilder attach(AttachedFeature added) {
    batches.attachments = Stream.concat(batches.attachments.stream(), Stream.of(added)).toList();
    return this;
  }

  /**
   * Fetches only those of the named features that are behind these {@link #tensors}. Unlike naming
   * fewer features, this leaves every other tensor and name as it was.
   */
  public LoaderBuilder fetchOnlyFor(Collection<String> tensors) {
    batches.neededTensors = Set.copyOf(tensors);
    return this;
  }

  /** Seeds per batch; the last batch may be short. Default: 1,024. */
  public LoaderBuilder batchSize(int size) {
    batches.seeds.batchSize = inRange("the batch size", size, 1, HopSize.MAX_COUNT);
    return this;
  }

  /** Seeds the shuffle and the draws. Default: 0. */
  public LoaderBuilder seed(long seed) {
    batches.seed = seed;
    return this;
  }

  /** Ends each epoch after this many batches, counted over all ranks. */
  public LoaderBuilder maxBatches(long batches) {
    require(batches >= 0, "the batch limit is 0 or more, not %d", batches);
    this.batches.maxBatches = batches;
    return this;
  }

  /**
   * Takes only the batches whose number leaves {@code index} when divided by {@code count}. All
   * ranks take the same number of steps, unless the {@link #remainder} says otherwise.
   */
  public LoaderBuilder rank(int index, int count) {
    return divide("rank", index, count, /* keepStep= */ true);
  }

  /** As {@link #rank}, but by default shares can differ in size by one batch. */
  public LoaderBuilder share(int index, int count) {
    return divide("share", index, count, /* keepStep= */ false);
  }

  private LoaderBuilder divide(String part, int index, int count, boolean keepStep) {
    inRange("the number of " + part + "s", count, 1, Integer.MAX_VALUE);
    batches.rank = inRange("the " + part, index, 0, count - 1);
    batches.ranks = count;
    batches.ranksKeepStep = keepStep;
    return this;
  }

  /**
   * Default: {@link Remainder#PAD} where several ranks take training seeds, {@link
   * Remainder#UNEVEN} for a {@link #share}, and otherwise {@link Remainder#EMPTY}. Training seeds
   * are a training split, and listed seeds or all nodes if they are shuffled.
   */
  public LoaderBuilder remainder(Remainder remainder) {
    batches.remainder = remainder;
    return this;
  }

  /** Default: {@link Device#AUTO}. */
  public LoaderBuilder device(Device device) {
    run.device = device;
    return this;
  }

  /** Makes {@link Device#AUTO} leave the GPUs alone, and give this reason in the plan. */
  public LoaderBuilder preferCpu(String reason) {
    run.cpuReason = reason;
    return this;
  }

  /** The CUDA ordinal of the GPU, if one is used. Default: 0. */
  public LoaderBuilder gpu(int ordinal) {
    run.gpu = inRange("the GPU ordinal", ordinal, 0, Integer.MAX_VALUE);
    return this;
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
    return this;
  }

  /**
   * How many times as fast a GPU reads a peer's memory as pinned memory. Above 1, any GPUs that can
   * read each other pool their caches. Default: 8 over NVLink, and otherwise 1.
   */
  public LoaderBuilder peerSpeedup(double times) {
    require(times > 0 && Double.isFinite(times), "the peer speed-up is above 0, not %s", times);
    run.tiers.peerSpeedup = times;
    return this;
  }

  /** Any placement but {@link Placement#DISK}. On {@link Placement#CPU}, host threads sample. */
  public LoaderBuilder graphOn(Placement placement) {
    require(
        placement != Placement.DISK, "a graph that stays in its file is mapped: place it on cpu");
    run.tiers.graphOn = placement;
    return this;
  }

  public LoaderBuilder featuresOn(Placement placement) {
    run.tiers.featuresOn = placement;
    return this;
  }

  /** Places one feature apart from the rest. */
  public LoaderBuilder featureOn(String name, Placement placement) {
    Map<String, Placement> places = new HashMap<>(run.tiers.featureOn);
    places.put(name, placement);
    run.tiers.featureOn = Map.copyOf(places);
    return this;
  }

  /** A cache in GPU memory. Features with no stated placement then stay off the GPU. */
  public LoaderBuilder gpuCache(CacheSize size) {
    run.tiers.gpuCache = size;
    return this;
  }

  /** A cache in RAM. Features with no stated placement then stay on disk. */
  public LoaderBuilder cpuCache(CacheSize size) {
    run.tiers.cpuCache = size;
    return this;
  }

  /** Default: {@link CachePolicy#LOOKAHEAD}, which a single GPU's cache always uses. */
  public LoaderBuilder cpuCachePolicy(CachePolicy policy) {
    run.tiers.cpuCachePolicy = policy;
    return this;
  }

  /** How many batches {@link CachePolicy#LOOKAHEAD} sees ahead, up to 15. Default: 8. */
  public LoaderBuilder lookahead(int batches) {
    run.tiers.lookahead = inRange("the look-ahead", batches, 0, LookaheadWindow.MAX_BATCHES);
    return this;
  }

  /**
   * Fills new caches with the rows that are most frequent in this many batches, sampled for the
   * purpose. Default: by the caches' size, or 0 if no cache has {@link CachePolicy#LOOKAHEAD}.
   */
  public LoaderBuilder prewarm(int batches) {
    run.tiers.prewarm =
        inRange("the number of pre-sampled batches", batches, 0, RowFrequencies.MAX_BATCHES);
    return this;
  }

  /** Keeps up to this many edges of a pinned graph in GPU memory. */
  public LoaderBuilder gpuGraphCache(long edges) {
    require(edges >= 0, "the number of cached edges is 0 or more, not %d", edges);
    run.tiers.gpuGraphCache = edges;
    return this;
  }

  /** The batches that sample from a node before its in-edges enter the graph cache. Default: 1. */
  public LoaderBuilder gpuGraphCacheThreshold(int visits) {
    run.tiers.gpuGraphCacheThreshold =
        inRange("the graph caching threshold", visits, 1, Integer.MAX_VALUE);
    return this;
  }

  /**
   * The GPU memory that automatic placement leaves free for the model, beyond what is in use when
   * the loader is built. Default: a quarter of the card or 8 GiB, whichever is more, but at most
   * half of the card.
   */
  public LoaderBuilder gpuReserve(long bytes) {
    require(bytes >= 0, "the GPU reserve is 0 or more, not %d", bytes);
    run.tiers.gpuReserve = bytes;
    return this;
  }

  /**
   * The RAM that automatic placement may give to this dataset's arrays and caches. Default: the
   * container's limit, less the heap and the batches.
   */
  public LoaderBuilder ramBudget(long bytes) {
    require(bytes >= 0, "the RAM budget is 0 or more, not %d", bytes);
    run.tiers.ramBudget = bytes;
    return this;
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
    return this;
  }

  /** Whether files that are mapped or on disk are read once for their checksums. Default: true. */
  public LoaderBuilder verifyFiles(boolean verify) {
    run.tiers.verifyFiles = verify;
    return this;
  }

  /** Threads that sample on the CPU. Default: one per core, up to 16. */
  public LoaderBuilder threads(int threads) {
    run.threads = inRange("the number of threads", threads, 1, MAX_THREADS);
    return this;
  }

  /** Batches made ahead of the consumer. Default: one per thread, or 2 on CUDA. */
  public LoaderBuilder prefetch(int batches) {
    run.prefetch = inRange("the prefetch depth", batches, 0, MAX_THREADS);
    return this;
  }

  /** How many batches may be {@linkplain Minibatch#retain retained} at once. Default: 16. */
  public LoaderBuilder retainLimit(int batches) {
    run.retainLimit = inRange("the retain limit", batches, 0, Integer.MAX_VALUE);
    return this;
  }

  /** Lets tests reach the growth of GPU buffers with a small graph. */
  LoaderBuilder firstGpuBufferBytes(long bytes) {
    run.firstGpuBufferBytes = bytes;
    return this;
  }

  public GraphDataset dataset() {
    return dataset;
  }

  /** The remainder, if one was set. */
  public Optional<Remainder> remainder() {
    return Optional.ofNullable(batches.remainder);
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

  /** A copy of these options for a dataset. A deserialized builder has none until then. */
  public LoaderBuilder copyFor(GraphDataset other) {
    LoaderBuilder copy = new LoaderBuilder(other);
    copy.batches = batches.copy();
    copy.run = run.copy();
    return copy;
  }

  /** Throws what {@link #build} would for wrong options, without touching a device. */
  public LoaderBuilder validate() {
    try (Scope scope = new Scope()) {
      run.check(batches.plan(dataset, scope));
    }
    return this;
  }

  /** Checks the arrays that it needs against their checksums, places them, and warms the caches. */
  public Loader build() {
    return build(HostBuffer.PRIVATE);
  }

  /**
   * The same, with the tensors of batches on the CPU in memory of your own, such as memory that
   * another process maps. An allocation holds tensors of only one batch at a time.
   */
  public Loader build(HostAllocator allocator) {
    return build(new Allocators(allocator, null));
  }

  /**
   * For graphfeed's own modules.
   *
   * @hidden
   */
  @Internal
  public Loader build(Allocators allocators) {
    Scope scope = new Scope();
    return scope.orClose(() -> new Loader(dataset, batches, run, allocators, scope));
  }

  /**
   * Lets {@link Loader#serve} take each batch's seeds, up to the batch size, from its caller.
   *
   * @hidden
   */
  @Internal
  public LoaderBuilder takingGivenSeeds() {
    batches.seeds.given = true;
    return this;
  }

  /**
   * The options as they apply to the dataset, whose temporary files close with {@code owner}.
   *
   * @hidden
   */
  @Internal
  public BatchPlan plan(Scope owner) {
    return batches.plan(dataset, owner);
  }

  /** The number of the sampler's hops. */
  public int hops() {
    return batches.sampler.fanouts().length;
  }

  /** What {@link Minibatch#tensors} will hold, found without making a batch. */
  public List<TensorSpec> tensors() {
    try (Scope scope = new Scope()) {
      return new NamedTensors(batches.plan(dataset, scope)).specs();
    }
  }

  /** The number of batches in an epoch, over all ranks. */
  public long batchesPerEpoch() {
    try (Scope scope = new Scope()) {
      return batches.schedule(batches.plan(dataset, scope)).totalSize();
    }
  }

  private static int inRange(String what, int value, int min, int max) {
    require(value >= min && value <= max, "%s is %d to %d, not %d", what, min, max, value);
    return value;
  }
}
