package io.graphfeed.loader.internal.options;

import static io.graphfeed.loader.internal.options.model.ValueType.INT;
import static io.graphfeed.loader.internal.options.model.ValueType.LONG;
import static io.graphfeed.loader.internal.options.model.ValueType.choice;

import io.graphfeed.loader.Device;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.loader.internal.options.model.ValueType;
import java.util.List;

/** The options that suit any graph: the plain sampler, the batch size, and who does the work. */
public final class SamplingOptions {
  /** The samplers, by GraphBolt's names. */
  enum SampleMode {
    SAMPLE_NEIGHBOR,
    SAMPLE_LAYER_NEIGHBOR
  }

  static final Option<List<Integer>> FANOUT =
      Option.of(
              "fanout",
              "N",
              INT.commaSeparated(),
              "Sample this many in-edges per node at each hop, from the seeds outwards; -1"
                  + " takes all. Default: 10,10,10.")
          .byDefault(List.of(10, 10, 10));
  static final Option<SampleMode> SAMPLE_MODE =
      Option.of(
          "sample-mode",
          "MODE",
          choice(SampleMode.values()),
          "Sample with sample_neighbor (uniform) or sample_layer_neighbor (LABOR). Default:"
              + " sample_neighbor, or LABOR if a dependency is given.");
  static final Option<Integer> BATCH_DEPENDENCY =
      Option.of(
          "batch-dependency",
          "K",
          INT,
          "Change LABOR's random numbers gradually over K batches. Default: 1.");
  static final Option<Boolean> LAYER_DEPENDENCY =
      Option.ofSwitch("layer-dependency", "Let LABOR's hops share their random numbers.");
  static final Option<Integer> WALKS =
      Option.of(
          "walks",
          "N",
          INT,
          "Take as neighbours the nodes that N random walks visit most, with their visit counts."
              + " Default: no walks.");
  static final Option<Integer> WALK_LENGTH =
      Option.of("walk-length", "L", INT, "Take L steps in each of those walks. Default: 2.");
  static final Option<Boolean> OVERLAP_GRAPH_FETCH =
      Option.ofTuning(
              "overlap-graph-fetch",
              "",
              ValueType.SWITCH,
              "Sample two batches of a pinned graph at once.")
          .byDefault(false);
  static final Option<Integer> BATCH_SIZE =
      Option.of("batch-size", "N", INT, "Put N seeds in each batch. Default: 1024.")
          .byDefault(1024);
  public static final Option<Long> SEED =
      Option.of("seed", "N", LONG, "Seed the shuffle and the sampling. Default: 0.").byDefault(0L);
  static final Option<Integer> THREADS =
      Option.ofTuning(
          "threads", "N", INT, "Sample on N CPU threads. Default: one per core, up to 16.");
  static final Option<Integer> PREFETCH =
      Option.ofTuning(
          "prefetch", "N", INT, "Make N batches ahead. Default: one per thread, or 2 on CUDA.");
  static final Option<Device> DEVICE =
      Option.ofTuning(
              "device",
              "auto|cpu|cuda",
              choice(Device.values()),
              "Make the batches on this device. Default: auto, which uses a GPU if there is one.")
          .byDefault(Device.AUTO);

  public static final List<Option<?>> ALL =
      List.of(
          FANOUT,
          SAMPLE_MODE,
          BATCH_DEPENDENCY,
          LAYER_DEPENDENCY,
          WALKS,
          WALK_LENGTH,
          OVERLAP_GRAPH_FETCH,
          BATCH_SIZE,
          SEED,
          THREADS,
          PREFETCH,
          DEVICE);

  private SamplingOptions() {}

  static void check(OptionValues given) {
    given.enables(WALKS, WALK_LENGTH);
    given.conflicts(WALKS, SAMPLE_MODE, BATCH_DEPENDENCY, LAYER_DEPENDENCY);
  }

  static Sampler sampler(OptionValues given) {
    int[] fanouts = toArray(given.get(FANOUT));
    boolean dependent = given.has(BATCH_DEPENDENCY) || given.has(LAYER_DEPENDENCY);
    Sampler sampler = Sampler.neighbor(fanouts);
    if (given.has(WALKS)) {
      sampler = Sampler.randomWalks(given.get(WALKS), given.find(WALK_LENGTH).orElse(2), fanouts);
    } else if ((dependent || given.has(SAMPLE_MODE)) && !statesUniform(given)) {
      sampler =
          Sampler.layerNeighbor(fanouts).batchDependency(given.find(BATCH_DEPENDENCY).orElse(1));
      sampler = given.has(LAYER_DEPENDENCY) ? sampler.layerDependency() : sampler;
    }
    return given.has(OVERLAP_GRAPH_FETCH) ? sampler.overlapGraphFetch() : sampler;
  }

  // Not an error, because GraphBolt's examples accept it.
  static List<String> ignoredDependencies(OptionValues given) {
    boolean batch = given.has(BATCH_DEPENDENCY);
    boolean layer = given.has(LAYER_DEPENDENCY);
    if (!statesUniform(given) || !(batch || layer)) {
      return List.of();
    }
    String subject =
        batch && layer
            ? given.spell(BATCH_DEPENDENCY) + " and " + given.spell(LAYER_DEPENDENCY) + " have"
            : given.spell(batch ? BATCH_DEPENDENCY : LAYER_DEPENDENCY) + " has";
    return List.of(
        subject + " no effect with " + given.spell(SAMPLE_MODE, SampleMode.SAMPLE_NEIGHBOR));
  }

  private static boolean statesUniform(OptionValues given) {
    return given.has(SAMPLE_MODE) && given.get(SAMPLE_MODE) == SampleMode.SAMPLE_NEIGHBOR;
  }

  static void apply(OptionValues given, LoaderBuilder builder) {
    builder.batchSize(given.get(BATCH_SIZE)).seed(given.get(SEED)).device(given.get(DEVICE));
    given.ifSet(THREADS, builder::threads);
    given.ifSet(PREFETCH, builder::prefetch);
  }

  static int[] toArray(List<Integer> fanouts) {
    return fanouts.stream().mapToInt(Integer::intValue).toArray();
  }
}
