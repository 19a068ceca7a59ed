package io.graphfeed.cli.bench;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import io.graphfeed.dataset.internal.write.TopologyWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * Writes the benchmark's graph without Spark. At scale 1 it has the size of ogbn-products' edge
 * list. Degrees follow a power law, and most edges stay in a community whose members are spread
 * over all rows, so that memory is read at random as it is for real ids.
 */
public final class SyntheticGraph {
  static final String FEATURE = "feat";
  static final double DEFAULT_DEGREE = 24.8;
  static final int DEFAULT_WIDTH = 100;

  private static final int NODES_AT_SCALE_1 = 2_500_000;
  private static final double TAIL_EXPONENT = 1.7;
  private static final double MAX_WEIGHT = 1500;
  private static final int EDGES_PER_PART = 1 << 21;
  private static final int COMMUNITY_SIZE = 2000;
  private static final double LOCAL_SHARE = 0.8;
  private static final double TRAIN_SHARE = 0.08;
  private static final int CLASSES = 47;

  private final SplittableRandom random = new SplittableRandom(0);
  private final double scale;
  private final double meanDegree;
  private final int width;
  private final int nodes;
  // Members are numbered community by community. These map them to rows, and back.
  private final int[] rowOf;
  private final int[] memberOf;
  // The sum of the weights before each member. Both ends of an edge are drawn by weight.
  private final double[] mass;

  SyntheticGraph(double scale, double meanDegree, int width) {
    this.scale = scale;
    this.meanDegree = meanDegree;
    this.width = width;
    nodes = (int) Math.max(100, NODES_AT_SCALE_1 * scale);
    rowOf = new int[nodes];
    memberOf = new int[nodes];
    mass = new double[nodes + 1];
    for (int member = 0; member < nodes; member++) {
      int other = random.nextInt(member + 1);
      rowOf[member] = rowOf[other];
      rowOf[other] = member;
      double weight = StrictMath.pow(1 - random.nextDouble(), -1 / TAIL_EXPONENT);
      mass[member + 1] = mass[member] + Math.min(weight, MAX_WEIGHT);
    }
    for (int member = 0; member < nodes; member++) {
      memberOf[rowOf[member]] = member;
    }
  }

  public static void write(Path directory, double scale, boolean forDgl) {
    new SyntheticGraph(scale, DEFAULT_DEGREE, DEFAULT_WIDTH).write(directory, forDgl);
  }

  void write(Path directory, boolean forDgl) {
    write(directory, forDgl, false);
  }

  /** So that every way of choosing edges has something to choose by. */
  void writeWithWeightsAndTimes(Path directory) {
    write(directory, false, true);
  }

  private void write(Path directory, boolean forDgl, boolean attributed) {
    try (DatasetWriter writer = DatasetWriter.begin(directory, false)) {
      writer.nodeType("node", nodes, List.of());
      writeTopology(writer, forDgl, attributed);
      ArrayTarget features =
          writer.feature("node", "node", FEATURE, null, DType.FLOAT32, nodes, width);
      fill(writer, features, i -> Float.floatToIntBits((float) Hash.unit(Hash.at(0, i))));
      writeTask(writer);
      writer.commit("synthetic", 0, Map.of("scale", scale));
    }
  }

  private void writeTopology(DatasetWriter writer, boolean forDgl, boolean attributed) {
    writer.edgeType("node:edge:node", edgesBefore(nodes));
    TopologyTarget topology = writer.topology(DType.INT32, forDgl, attributed, attributed);
    List<TopologyWriter.Part> parts = new ArrayList<>();
    long firstEdge = 0;
    for (int firstRow = 0, row = 0; row < nodes; firstRow = row) {
      LongStream.Builder sources = LongStream.builder();
      LongStream.Builder destinations = LongStream.builder();
      for (int edges = 0; row < nodes && edges < EDGES_PER_PART; row++) {
        for (int source : drawSources(memberOf[row])) {
          sources.add(source);
          destinations.add(row);
          edges++;
        }
      }
      EdgeSequence run =
          new Edges(0, firstEdge, sources.build().toArray(), destinations.build().toArray());
      parts.add(topology.write(firstRow, row < nodes ? row : row + 1L, firstEdge, List.of(run)));
      firstEdge += run.size();
    }
    writer.wroteTopology(parts);
  }

  private record Edges(int type, long firstId, long[] sources, long[] destinations)
      implements EdgeSequence.InArrays {
    @Override
    public float weight(int i) {
      return (float) Hash.unit(Hash.at(1, firstId + i));
    }

    // A column must be in order of time, and its sources are sorted.
    @Override
    public long time(int i) {
      return sources[i];
    }
  }

  private int[] drawSources(int member) {
    int[] sources = new int[(int) (edgesBefore(member + 1) - edgesBefore(member))];
    int first = member - member % COMMUNITY_SIZE;
    int end = Math.min(nodes, first + COMMUNITY_SIZE);
    Arrays.setAll(
        sources, i -> random.nextDouble() < LOCAL_SHARE ? draw(first, end) : draw(0, nodes));
    Arrays.sort(sources);
    return sources;
  }

  private long edgesBefore(int member) {
    return Math.round(mass[member] / mass[nodes] * meanDegree * nodes);
  }

  private int draw(int first, int end) {
    int found = Arrays.binarySearch(mass, first, end, random.nextDouble(mass[first], mass[end]));
    return rowOf[found >= 0 ? found : -found - 2];
  }

  private void writeTask(DatasetWriter writer) {
    int count = (int) (TRAIN_SHARE * nodes);
    LongUnaryOperator seed = i -> i * nodes / count;
    ArrayTarget seeds = writer.taskArray(Split.TRAIN, "seeds", DType.INT32, count);
    ArrayTarget labels = writer.taskArray(Split.TRAIN, "labels", DType.INT64, count);
    fill(writer, seeds, seed);
    fill(writer, labels, i -> memberOf[(int) seed.applyAsLong(i)] / COMMUNITY_SIZE % CLASSES);
    Manifest.SeedSet train =
        new Manifest.SeedSet(Split.TRAIN, "node", seeds.entry(), labels.entry(), null);
    writer.task(new Manifest.Task("node_classification", null, CLASSES, List.of(), List.of(train)));
  }

  private static void fill(DatasetWriter writer, ArrayTarget target, LongUnaryOperator bits) {
    long length = target.dataBytes() / target.entry().dtype().bytes();
    try (PartWriter part = target.openAtRow(0)) {
      for (long i = 0; i < length; i++) {
        part.putIndex(bits.applyAsLong(i));
      }
      writer.wrote(part.finish());
    }
  }
}
