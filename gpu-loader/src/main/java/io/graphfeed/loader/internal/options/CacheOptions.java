package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.DOUBLE;
import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.LONG;
import static io.graphfeed.loader.internal.options.model.ValueType.SIZE;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.loader.CachePolicy;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import java.util.List;

/** The options for caches, by GraphBolt's names where it has them. */
public final class CacheOptions {
  static final Option<Long> GPU_ROWS =
      Option.ofTuning(
          "num-gpu-cached-features",
          "ROWS",
          LONG,
          "Cache this many feature rows on the GPU. Default: chosen by size.");
  static final Option<Long> GPU_BYTES =
      Option.ofTuning(
          "gpu-cache-bytes",
          "SIZE",
          SIZE,
          "Size the GPU cache in bytes instead, such as 4g. Default: chosen by size.");
  static final Option<Long> CPU_ROWS =
      Option.ofTuning(
          "num-cpu-cached-features",
          "ROWS",
          LONG,
          "Cache this many feature rows in RAM, and leave the features on disk or sharded. Default:"
              + " chosen by size.");
  static final Option<Long> CPU_BYTES =
      Option.ofTuning(
          "cpu-cache-bytes",
          "SIZE",
          SIZE,
          "Size the RAM cache in bytes instead. Default: chosen by size.");
  static final Option<CachePolicy> POLICY =
      Option.ofTuning(
          "cpu-feature-cache-policy",
          "NAME",
          choice(CachePolicy.values()),
          "Evict from the RAM cache by lookahead, s3-fifo, sieve, lru or clock. Default:"
              + " lookahead.");
  static final Option<Integer> LOOKAHEAD =
      Option.ofTuning(
          "lookahead",
          "N",
          INT,
          "Let the caches see N batches ahead, up to 63. Default: 8 or more, by the RAM cache's size.");
  static final Option<Integer> PREWARM =
      Option.ofTuning(
          "prewarm",
          "N",
          INT,
          "Sample N batches first, to fill the caches. Default: by the caches' size, or 0"
              + " for a policy other than lookahead.");
  static final Option<Long> GPU_EDGES =
      Option.ofTuning(
          "num-gpu-cached-edges",
          "EDGES",
          LONG,
          "Cache this many edges of a pinned graph on the GPU. Default: chosen by size.");
  static final Option<Integer> THRESHOLD =
      Option.ofTuning(
          "gpu-graph-caching-threshold",
          "N",
          INT,
          "Cache a node's edges on the GPU after N visits. Default: 1.");
  static final Option<Double> PEER_SPEEDUP =
      Option.ofTuning(
          "peer-speedup",
          "TIMES",
          DOUBLE,
          "Assume that a GPU reads a peer this many times faster than the host. Default: 8"
              + " over NVLink, and otherwise 1.");

  public static final List<Option<?>> ALL =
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
