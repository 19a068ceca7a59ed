package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.write.ArrayTarget;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeRun;
import io.graphfeed.dataset.internal.write.PartWriter;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A graph on the heap, for references to read, which can write itself as a dataset. */
public final class TestGraph {
  /** Each node's in-neighbours, sorted. */
  final int[][] sources;

  final Map<String, byte[][]> features = new LinkedHashMap<>();

  /** Where they are not bytes. The naive sampler knows only bytes. */
  final Map<String, DType> featureTypes = new LinkedHashMap<>();

  int[] seeds;
  DType ids = DType.INT32;

  TestGraph(int[][] sources) {
    this.sources = sources;
    this.seeds = IntStream.range(0, sources.length).toArray();
  }

  /** With a hub, parallel edges, self loops, isolated nodes and repeated seeds. */
  public static TestGraph random(long seed, int nodes, int seedCount) {
    Random random = new Random(seed);
    int[][] sources = new int[nodes][];
    for (int node = 0; node < nodes; node++) {
      int degree = node == 0 ? 300 : node % 7 == 1 ? 0 : random.nextInt(node % 5 == 0 ? 90 : 9);
      sources[node] = random.ints(degree, 0, nodes).sorted().toArray();
    }
    TestGraph graph = new TestGraph(sources);
    graph.seeds = random.ints(seedCount, 0, nodes).toArray();
    graph.seeds[0] = 0;
    return graph;
  }

  /** Adds random rows of this many bytes, named {@code f} and that size. */
  public TestGraph withFeature(int rowBytes) {
    Random random = new Random(rowBytes);
    byte[][] rows = new byte[sources.length][rowBytes];
    Arrays.stream(rows).forEach(random::nextBytes);
    features.put("f" + rowBytes, rows);
    return this;
  }

  String[] featureNames() {
    return features.keySet().toArray(String[]::new);
  }

  /** By the seed's place in the set, so that repeated seeds have different labels. */
  static long label(long item) {
    return 1000 + item;
  }

  public GraphDataset write(Path directory) {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      writer.nodeType("n", sources.length, List.of());
      writer.edgeType("n:e:n", Arrays.stream(sources).mapToLong(column -> column.length).sum());
      EdgeRun edges =
          new EdgeRun.Plain(
              0,
              0,
              Arrays.stream(sources).flatMapToInt(Arrays::stream).asLongStream().toArray(),
              LongStream.range(0, sources.length)
                  .flatMap(node -> Arrays.stream(sources[(int) node]).mapToLong(source -> node))
                  .toArray());
      TopologyTarget topology = writer.topology(ids, false, false, false);
      writer.wroteTopology(List.of(topology.write(0, sources.length + 1L, 0, List.of(edges))));
      features.forEach((name, rows) -> writeFeature(writer, name, rows));
      writeTask(writer);
      writer.commit("test", 0, Map.of());
    }
    return GraphDataset.open(directory);
  }

  private void writeFeature(DatasetWriter writer, String name, byte[][] rows) {
    DType type = featureTypes.getOrDefault(name, DType.UINT8);
    try (PartWriter part =
        writer
            .feature("node", "n", name, null, type, rows.length, rows[0].length / type.bytes())
            .openAtRow(0)) {
      Arrays.stream(rows).forEach(row -> part.put(row, 0, row.length));
      writer.wrote(part.finish());
    }
  }

  private void writeTask(DatasetWriter writer) {
    ArrayTarget seedFile = writer.taskArray(Split.TRAIN, "seeds", ids, seeds.length);
    ArrayTarget labelFile = writer.taskArray(Split.TRAIN, "labels", DType.INT64, seeds.length);
    ArrayTarget none = writer.taskArray(Split.TEST, "seeds", ids, 0);
    try (PartWriter seedPart = seedFile.openAtRow(0);
        PartWriter labelPart = labelFile.openAtRow(0)) {
      for (int item = 0; item < seeds.length; item++) {
        seedPart.putIndex(seeds[item]);
        labelPart.putIndex(label(item));
      }
      writer.wrote(seedPart.finish());
      writer.wrote(labelPart.finish());
    }
    writer.task(
        new Manifest.Task(
            "task",
            null,
            null,
            List.of(),
            List.of(
                new Manifest.SeedSet(Split.TRAIN, "n", seedFile.entry(), labelFile.entry(), null),
                new Manifest.SeedSet(Split.TEST, "n", none.entry(), null, null))));
  }
}
