package io.graphfeed.loader;

import static io.graphfeed.loader.TypedGraph.destinationType;
import static io.graphfeed.loader.TypedGraph.sourceType;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.loader.TypedGraph.Edge;
import io.graphfeed.loader.TypedGraph.SeedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Makes a {@link TypedGraph} with everything that samplers find awkward.
 *
 * <ul>
 *   <li>Node types are {@code a}, {@code b} and so on. {@code c} has no in-edges, and {@code d} no
 *       nodes. Row 0 of each is a hub, and the last row has no edges.
 *   <li>Relations are {@code r0}, {@code r1} and so on, with parallel edges. {@code r1} is the
 *       reverse of {@code r0}, {@code r2} goes from {@code a} to {@code a} and has self loops, and
 *       {@code r3} has no edges. {@code r2}, {@code r5} and so on have neither weights nor times.
 *   <li>Every node type has the feature {@code x}, and every edge type {@code e}, of differing
 *       widths and dtypes. Every edge type but {@code r1} has a bool {@code mask} and a float64
 *       {@code strength}.
 *   <li>The task {@code nodes} has seeds of {@code a}, {@code b} and {@code c}. The tasks {@code
 *       links} (prediction) and {@code ratings} (classification) have seeds of {@code r0} and
 *       {@code r2}, some opposite to each other. All have three splits, repeated seeds and, in a
 *       timed graph, times.
 * </ul>
 */
public final class RandomGraph {
  private static final DType[] DTYPES = {DType.FLOAT32, DType.UINT8, DType.INT64, DType.INT16};

  private final Random random;
  private final int nodeTypes;
  private final int edgeTypes;
  private final TypedGraph graph = new TypedGraph();
  private int nodes = 40;
  private int hubDegree = 150;
  private int seeds = 12;
  private boolean weighted;
  private boolean timed;
  private boolean nodeTimes;

  public RandomGraph(long seed, int nodeTypes, int edgeTypes) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.nodeTypes = nodeTypes;
    this.edgeTypes = edgeTypes;
  }

  /** Each type has from this many nodes to half as many again. */
  public RandomGraph nodes(int count) {
    nodes = count;
    return this;
  }

  public RandomGraph hubDegree(int degree) {
    hubDegree = degree;
    return this;
  }

  /** Training seeds of each type. The other splits have half as many. */
  public RandomGraph seeds(int count) {
    seeds = count;
    return this;
  }

  /** With zeros, tiny and huge weights, and only zeros into rows 3, 12, 21 and so on. */
  public RandomGraph weighted() {
    weighted = true;
    return this;
  }

  /** With times from -20 to 39, so that many are tied. */
  public RandomGraph timed() {
    timed = true;
    return this;
  }

  /** Nodes of {@code a} and {@code c} get times, with no regard to those of their edges. */
  public RandomGraph withNodeTimes() {
    nodeTimes = true;
    return this;
  }

  public RandomGraph heldOutFrom(long time) {
    graph.heldOutFrom = time;
    return this;
  }

  public TypedGraph build() {
    for (int index = 0; index < nodeTypes; index++) {
      graph.withNodes(name(index), index == 3 ? 0 : nodes + random.nextInt(nodes / 2 + 1));
      graph.withFeature(name(index), "x", DTYPES[index % DTYPES.length], 3 + 2 * index);
      if (nodeTimes && index % 2 == 0 && index < 3) {
        // Half are before every seed, so that each has negatives.
        LongStream times = random.longs(graph.nodeCount(name(index)), -60, 45);
        graph.nodeTimes.put(name(index), times.map(time -> time < -8 ? -30 : time).toArray());
      }
    }
    IntStream.range(0, edgeTypes).forEach(this::addRelation);
    for (Split split : Split.values()) {
      int count = split == Split.TRAIN ? seeds : seeds / 2;
      for (int index = 0; index < Math.min(3, nodeTypes); index++) {
        int rows = graph.nodeCount(name(index));
        IntFunction<long[]> row = i -> new long[] {i == 1 ? rows - 1 : i == 0 ? 0 : pick(rows)};
        graph.withSeeds("nodes", "node_classification", split, name(index), seedRows(count, row));
      }
      for (int index = 0; index < Math.min(3, edgeTypes); index += 2) {
        String type = graph.edgeType("r" + index);
        SeedRows pairs = seedRows(count, i -> pair(type, split == Split.TRAIN && i % 6 != 4));
        boolean loops = sourceType(type).equals(destinationType(type));
        for (int i = 2; loops && i < count; i += 5) {
          pairs.rows()[i] = new long[] {pairs.rows()[i - 1][1], pairs.rows()[i - 1][0]};
        }
        graph.withSeeds("ratings", "edge_classification", split, type, pairs);
        graph.withSeeds(
            "links",
            "link_prediction",
            split,
            type,
            new SeedRows(pairs.rows(), null, pairs.times()));
      }
    }
    return graph;
  }

  private static String name(int nodeType) {
    return String.valueOf((char) ('a' + nodeType));
  }

  private void addRelation(int index) {
    String other = name(Math.min(1, nodeTypes - 1));
    String type =
        switch (index) {
          case 0 -> other + ":r0:a";
          case 1 -> "a:r1:" + other;
          case 2 -> "a:r2:a";
          case 4 -> name(Math.min(2, nodeTypes - 1)) + ":r4:a";
          default -> anyType("d") + ":r" + index + ":" + anyType("cd");
        };
    graph.withEdges(type, index == 3 ? List.of() : index == 1 ? reverses() : edges(type, index));
    graph.withFeature(type, "e", DTYPES[index % DTYPES.length], 1 + index % 3);
    if (index != 1) {
      List<Edge> edges = graph.edges(type);
      graph.withFeature(type, "mask", DType.BOOL, 1);
      graph.withFeature(
          TestFeature.of(
              type,
              "strength",
              DType.FLOAT64,
              edges.size(),
              1,
              id -> weight(edges.get(id).destination())));
    }
  }

  private String anyType(String unwanted) {
    String type = name(random.nextInt(nodeTypes));
    return unwanted.contains(type) ? anyType(unwanted) : type;
  }

  private List<Edge> reverses() {
    return graph.edges(graph.edgeType("r0")).stream()
        .map(
            edge ->
                new Edge(
                    /* source= */ edge.destination(),
                    /* destination= */ edge.source(),
                    edge.weight(),
                    edge.time()))
        .toList();
  }

  private List<Edge> edges(String type, int index) {
    int sources = graph.nodeCount(sourceType(type));
    boolean loops = sourceType(type).equals(destinationType(type));
    List<Edge> edges = new ArrayList<>();
    for (int row = 0; row < graph.nodeCount(destinationType(type)) - 1; row++) {
      int degree = row == 0 ? hubDegree : row % 7 == 1 ? 0 : random.nextInt(row % 10 == 5 ? 45 : 9);
      for (int i = 0; i < degree; i++) {
        int source = loops && i == 2 ? row : pick(sources);
        edges.add(edge(source, row, index));
        if (i == 1) {
          edges.add(edge(source, row, index));
        } else if (i == 3 && loops) {
          edges.add(edge(row, source, index));
        }
      }
    }
    return edges;
  }

  private Edge edge(int source, int destination, int relation) {
    boolean plain = relation % 3 == 2;
    return new Edge(
        source,
        destination,
        weighted && !plain ? (float) weight(destination) : 1,
        timed && !plain ? random.nextInt(-20, 40) : TypedGraph.NO_TIME);
  }

  private double weight(int destination) {
    int kind = destination % 9 == 3 ? 0 : random.nextInt(24);
    return switch (kind) {
      case 0, 1, 2, 3 -> 0;
      case 4 -> 1e-30;
      case 5 -> Float.MIN_VALUE;
      case 6 -> destination % 2 == 0 ? 30 : Float.MAX_VALUE;
      default -> 0.1 + 3 * random.nextDouble();
    };
  }

  /** Any row but the last. */
  private int pick(int rows) {
    return random.nextInt(rows - 1);
  }

  private long[] pair(String type, boolean inGraph) {
    if (inGraph) {
      Edge edge = graph.edges(type).get(random.nextInt(graph.edges(type).size()));
      return new long[] {edge.source(), edge.destination()};
    }
    return new long[] {
      pick(graph.nodeCount(sourceType(type))), pick(graph.nodeCount(destinationType(type)))
    };
  }

  private SeedRows seedRows(int count, IntFunction<long[]> seed) {
    long[][] rows = new long[count][];
    for (int i = 0; i < count; i++) {
      rows[i] = i % 5 == 3 ? rows[i - 3] : seed.apply(i);
    }
    long firstLabel = random.nextInt(1000);
    return new SeedRows(
        rows,
        LongStream.range(firstLabel, firstLabel + count).toArray(),
        // Few enough that seeds share times.
        timed || nodeTimes ? random.longs(count, -2, 6).map(step -> 9 * step).toArray() : null);
  }
}
