package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.Task;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A loader's options as {@link Word}s, such as {@code labor fanout=3,2 weight}, which the loader
 * and the reference each read for themselves.
 */
public final class Scenario {
  private final String text;
  private final Map<Word, String> words = new EnumMap<>(Word.class);

  /** A word that is repeated has its last value. */
  public Scenario(String text) {
    this.text = text.trim();
    for (String word : this.text.split(" +", -1)) {
      String[] parts = word.split("=", 2);
      words.put(Word.valueOf(upper(parts[0])), parts.length == 1 ? "" : parts[1]);
    }
  }

  boolean has(Word word) {
    return words.containsKey(word);
  }

  String text(Word word, String otherwise) {
    return words.getOrDefault(word, otherwise);
  }

  long number(Word word, long otherwise) {
    return has(word) ? Long.parseLong(words.get(word)) : otherwise;
  }

  List<String> list(Word word) {
    return has(word) ? List.of(words.get(word).split(",", -1)) : List.of();
  }

  int[] numbers(Word word, int... otherwise) {
    return has(word) ? list(word).stream().mapToInt(Integer::parseInt).toArray() : otherwise;
  }

  long seed() {
    return number(Word.SEED, 0);
  }

  int batchSize() {
    return (int) number(Word.BATCH, 10);
  }

  int[] fanouts() {
    return numbers(Word.FANOUT, 3, 2);
  }

  int[] fanouts(String edgeType) {
    return edgeType.contains(":r0:")
        ? numbers(Word.R0, fanouts())
        : edgeType.contains(":r2:") ? numbers(Word.R2, fanouts()) : fanouts();
  }

  String task(Stream<String> tasks) {
    return text(Word.TASK, tasks.findFirst().orElse("all"));
  }

  Split split() {
    return Split.valueOf(upper(text(Word.SPLIT, "train")));
  }

  boolean temporal() {
    return Stream.of(Word.TEMPORAL, Word.RECENT, Word.WINDOW, Word.EQUAL_TIMES, Word.AS_OF)
            .anyMatch(this::has)
        || (has(Word.HISTORY) && !has(Word.IGNORE_TIME));
  }

  boolean seesEqualTimes(boolean onEdges) {
    return has(Word.EQUAL_TIMES) ? text(Word.EQUAL_TIMES, "").equals("true") : !onEdges;
  }

  boolean hasOneList() {
    return has(Word.BIDIRECTIONAL) || has(Word.INDUCED);
  }

  boolean perType() {
    return !has(Word.WALKS) && (temporal() || has(Word.PER_TYPE) || has(Word.R0) || has(Word.R2));
  }

  public TypedGraph randomGraph() {
    int[] types = numbers(Word.TYPES, 1, 1);
    RandomGraph graph = new RandomGraph(seed(), types[0], types[1]);
    if (has(Word.NODE_TIMES)) {
      graph.withNodeTimes();
    }
    if (has(Word.HISTORY)) {
      graph.heldOutFrom(10);
    }
    return (has(Word.PLAIN) ? graph : graph.weighted().timed())
        .build()
        .withIds(has(Word.INT64) ? DType.INT64 : DType.INT32);
  }

  public LoaderBuilder applyTo(LoaderBuilder builder) {
    GraphDataset data = builder.dataset();
    String task = task(data.tasks().stream().map(Task::name));
    builder.sample(sampler(data)).seed(seed()).batchSize(batchSize()).shuffle(!has(Word.ORDERED));
    builder.features(list(Word.FEATURES).toArray(String[]::new));
    builder.remainder(has(Word.PAD) ? Remainder.PAD : Remainder.EMPTY);
    if (task.equals("all")) {
      builder.allNodes();
    } else {
      builder.task(task).split(split());
    }
    words.forEach(
        (word, value) -> {
          switch (word) {
            case RANK -> builder.rank(numbers(word)[0], numbers(word)[1]);
            case AS_OF -> builder.asOf(Long.parseLong(value));
            case NEGATIVES -> builder.negatives(negatives());
            case EXCLUDE -> builder.exclude(Exclusion.valueOf(upper(value)));
            case REVERSE -> builder.reverseType(edgeType(data, "r0"), edgeType(data, value));
            case EDGE_IDS -> builder.edgeIds();
            case EDGE_FEATURES -> builder.edgeFeatures(list(word).toArray(String[]::new));
            default -> {}
          }
        });
    return builder;
  }

  private Negatives negatives() {
    Negatives negatives = Negatives.uniform((int) number(Word.NEGATIVES, 0));
    negatives = has(Word.NEVER_TRUE) ? negatives.neverTrueEdges() : negatives;
    return has(Word.FIXED) ? negatives.fixed() : negatives;
  }

  private Sampler plainSampler() {
    if (has(Word.WALKS)) {
      return Sampler.randomWalks(numbers(Word.WALKS)[0], numbers(Word.WALKS)[1], fanouts());
    }
    if (has(Word.FIRST_EDGES)) {
      return Sampler.of(new FirstEdgesSampling(), fanouts());
    }
    return has(Word.LABOR) ? Sampler.layerNeighbor(fanouts()) : Sampler.neighbor(fanouts());
  }

  private Sampler sampler(GraphDataset data) {
    // The seeds of a graph with times have them too, and would be sampled by time.
    Sampler sampler = temporal() ? plainSampler() : plainSampler().ignoringTime();
    for (Word word : words.keySet()) {
      String value = words.get(word);
      sampler =
          switch (word) {
            case PER_TYPE -> sampler.perEdgeType();
            case R0 -> sampler.fanout(edgeType(data, "r0"), numbers(word));
            case R2 -> sampler.fanout(edgeType(data, "r2"), numbers(word));
            case LAYER_DEPENDENCY -> sampler.layerDependency();
            case DEPENDENCY -> sampler.batchDependency(Integer.parseInt(value));
            case NEW -> sampler.expand(Expand.NEW);
            case DISJOINT -> sampler.disjoint();
            case BIDIRECTIONAL -> sampler.subgraph(Subgraph.BIDIRECTIONAL);
            case INDUCED -> sampler.subgraph(Subgraph.INDUCED);
            case REPLACE -> sampler.withReplacement();
            case WEIGHT -> value.isEmpty() ? sampler.weighted() : sampler.weighted(value);
            case MASK -> sampler.masked(value);
            case TEMPORAL -> sampler.temporal();
            case EQUAL_TIMES -> sampler.equalTimes(Boolean.parseBoolean(value));
            case IGNORE_TIME -> sampler.ignoringTime();
            case RECENT -> sampler.mostRecent();
            case WINDOW -> sampler.window(Long.parseLong(value));
            default -> sampler;
          };
    }
    return sampler;
  }

  private static String edgeType(GraphDataset data, String relation) {
    return data.edgeTypes().keySet().stream()
        .filter(type -> type.contains(":" + relation + ":"))
        .findFirst()
        .orElseThrow();
  }

  /** The value of a word that lists numbers. */
  static String join(int... numbers) {
    return Arrays.toString(numbers).replaceAll("[\\[\\] ]", "");
  }

  private static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return text;
  }
}
