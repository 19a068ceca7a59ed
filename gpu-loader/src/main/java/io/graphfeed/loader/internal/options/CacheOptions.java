package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.DOUBLE;
import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.LONG;
import static io.graphfeed.loader.internal.options.model.ValueType.SIZE;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;
import static io.graphfeed.loader.internal.options.model.ValueType.listed;

import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;

/** The options for caches, by GraphBolt's names where it has them. */
final class CacheOptions {
  static final Option<Long> GPU_ROWS =
      Option.of("num-gpu-cached-features", "ROWS", LONG, "The size of the GPU cache.");
  static final Option<Long> GPU_BYTES =
      Option.of("gpu-cache-bytes", "SIZE", SIZE, "The same as a size, such as 4g.");
  static final Option<Long> CPU_ROWS =
      Option.of(
          "num-cpu-cached-features",
          "ROWS",
          LONG,
          "The size of the RAM cache. The features then stay on disk.");
  static final Option<Long> CPU_BYTES =
      Option.of("cpu-cache-bytes", "SIZE", SIZE, "The same as a size.");
  static final Option<CachePolicy> POLICY =
      Option.of(
          "cpu-feature-cache-policy",
          "NAME",
          choice(CachePolicy.values()),
          listed(CachePolicy.values()) + ". Default: lookahead.");
  static final Option<Integer> LOOKAHEAD =
      Option.of("lookahead", "N", INT, "Batches that the caches see ahead, up to 15. Default: 8.");
  static final Option<Integer> PREWARM =
      Option.of(
          "prewarm",
          "N",
          INT,
          "Batches sampled to fill the caches. Default: by their size; 0 for classic policies.");
  static final Option<Long> GPU_EDGES =
      Option.of(
          "num-gpu-cached-edges", "EDGES", LONG, "The size of the GPU's cache of a pinned graph.");
  static final Option<Integer> THRESHOLD =
      Option.of(
          "gpu-graph-caching-threshold",
          "N",
          INT,
          "Visits before a node's edges enter it. Default: 1.");
  static final Option<Double> PEER_SPEEDUP =
      Option.of(
          "peer-speedup",
          "TIMES",
          DOUBLE,
          "How much faster a GPU reads a peer than the host. Default: 8 over NVLink, else 1.");

  static final List<Option<?>> ALL =
      List.of(
          GPU_ROWS,
          GPU_BYTES,
          CPU_ROWS,
          CPU_BYTES,
          POLICY,
          LOOKAHEAD,
          PREWARM,
          GPU_EDGES,
          THRESHOLD,
          PEER_SPEEDUP);

  private CacheOptions() {}

  static void check(OptionValues given) {
    given.conflicts(GPU_ROWS, GPU_BYTES);
    given.conflicts(CPU_ROWS, CPU_BYTES);
  }

  static boolean sizesRamCache(OptionValues given) {
    return given.has(CPU_ROWS) || given.has(CPU_BYTES);
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    given.ifSet(GPU_ROWS, rows -> builder.gpuCache(CacheSize.rows(rows)));
    given.ifSet(GPU_BYTES, bytes -> builder.gpuCache(CacheSize.bytes(bytes)));
    given.ifSet(CPU_ROWS, rows -> builder.cpuCache(CacheSize.rows(rows)));
    given.ifSet(CPU_BYTES, bytes -> builder.cpuCache(CacheSize.bytes(bytes)));
    given.ifSet(POLICY, builder::cpuCachePolicy);
    given.ifSet(LOOKAHEAD, builder::lookahead);
    given.ifSet(PREWARM, builder::prewarm);
    given.ifSet(PEER_SPEEDUP, builder::peerSpeedup);
    given.ifSet(GPU_EDGES, builder::gpuGraphCache);
    given.ifSet(THRESHOLD, builder::gpuGraphCacheThreshold);
  }
}
