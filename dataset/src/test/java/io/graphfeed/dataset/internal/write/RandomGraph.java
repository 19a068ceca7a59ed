package io.graphfeed.dataset.internal.write;

import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.DatasetFolder;
import io.graphfeed.dataset.internal.io.PartWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A graph as a plain list of edges, written in parts that are cut at random. */
public final class RandomGraph {
  // In Python's order, which for the last two is not Java's.
  private static final List<String> NODE_TYPES = List.of("a", "yes", "é #", "\uffee", "😀");

  /** {@code from} and {@code to} are global ids, and {@code tag} is unique. */
  record Edge(
      String typeName,
      int type,
      long source,
      long destination,
      long from,
      long to,
      long time,
      float weight,
      long tag) {}

  private record Run(int type, long firstId, List<Edge> edges) implements EdgeSequence {
    @Override
    public int size() {
      return edges.size();
    }

    @Override
    public long source(int i) {
      return edges.get(i).source;
    }

    @Override
    public long destination(int i) {
      return edges.get(i).destination;
    }

    @Override
    public float weight(int i) {
      return edges.get(i).weight;
    }

    @Override
    public long time(int i) {
      return edges.get(i).time;
    }
  }

  static final int ROWS = 7;

  final List<Edge> edges = new ArrayList<>();
  final List<String> nodeTypes;
  final List<String> edgeTypes = new ArrayList<>();
  private final Random random;

  /** Node type {@code t} has {@code ROWS + t} rows. The second edge type has no edges. */
  RandomGraph(long seed, int nodeTypeCount, int edgeTypeCount) {
    random = new Random(seed);
    nodeTypes = NODE_TYPES.subList(0, nodeTypeCount);
    for (int type = 0; type < edgeTypeCount; type++) {
      int from = type * nodeTypeCount / edgeTypeCount;
      int to = random.nextInt(nodeTypeCount);
      String name = "%s:r%03d:%s".formatted(nodeTypes.get(from), type, nodeTypes.get(to));
      edgeTypes.add(name);
      for (int i = type == 1 ? 0 : 1 + random.nextInt(30); i > 0; i--) {
        long source = random.nextInt(ROWS + from);
        long destination = random.nextBoolean() ? 2 : random.nextInt(ROWS + to);
        edges.add(
            new Edge(
                name,
                type,
                source,
                destination,
                firstId(from) + source,
                firstId(to) + destination,
                (long) random.nextInt(5) << 40,
                random.nextInt(64) / 8f,
                edges.size()));
      }
    }
    edges.sort(
        comparingLong(Edge::to)
            .thenComparing(Edge::type)
            .thenComparing(Edge::time)
            .thenComparing(Edge::source));
  }

  static long firstId(int nodeType) {
    return IntStream.range(0, nodeType).mapToLong(type -> ROWS + type).sum();
  }

  List<Edge> edgesOf(int type) {
    return ofType(edges, type);
  }

  private static List<Edge> ofType(List<Edge> edges, int type) {
    return edges.stream().filter(edge -> edge.type == type).toList();
  }

  void writeTopology(DatasetWriter writer, DType ids, boolean attributes) {
    for (int type = 0; type < nodeTypes.size(); type++) {
      writer.nodeType(nodeTypes.get(type), ROWS + type, List.of());
    }
    for (int type = 0; type < edgeTypes.size(); type++) {
      writer.edgeType(edgeTypes.get(type), edgesOf(type).size(), false, type);
    }
    TopologyTarget target = writer.topology(ids, true, attributes, attributes);
    int[] ends = random.ints(4, 0, edges.size() + 1).sorted().toArray();
    ends[3] = edges.size();
    List<TopologyWriter.Part> parts = new ArrayList<>();
    for (int part = 0, start = 0; part < ends.length; start = ends[part++]) {
      List<Run> runs = new ArrayList<>();
      for (int type = 0; type < edgeTypes.size(); type++) {
        long firstId = ofType(edges.subList(0, start), type).size();
        runs.add(new Run(type, firstId, ofType(edges.subList(start, ends[part]), type)));
      }
      Collections.shuffle(runs, random);
      long endNode = part == 3 ? firstId(nodeTypes.size()) + 1 : nodeAfter(ends[part]);
      parts.add(target.write(nodeAfter(start), endNode, start, runs));
    }
    writer.wroteTopology(parts);
  }

  private long nodeAfter(int edgeCount) {
    return edgeCount == 0 ? 0 : edges.get(edgeCount - 1).to + 1;
  }

  /** Tags, global ids, and a link task that trains on every edge and has an empty test split. */
  private void writeFeaturesAndTask(DatasetWriter writer) {
    for (int type = 0; type < nodeTypes.size(); type++) {
      fill(
          writer,
          writer.feature("node", nodeTypes.get(type), "tag", null, DType.BFLOAT16, ROWS + type, 1),
          LongStream.range(firstId(type), firstId(type + 1)));
    }
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (int type = 0; type < edgeTypes.size(); type++) {
      String name = edgeTypes.get(type);
      List<Edge> own = edgesOf(type);
      ArrayTarget tags = writer.feature("edge", name, "tag", null, DType.INT64, own.size(), 1);
      fill(writer, tags, own.stream().mapToLong(Edge::tag));
      ArrayTarget seeds = writer.taskArray(Split.TRAIN, "seeds", DType.INT32, own.size(), 2);
      fill(writer, seeds, own.stream().flatMapToLong(e -> LongStream.of(e.source, e.destination)));
      ArrayTarget times = writer.taskArray(Split.TRAIN, "times", DType.INT64, own.size());
      fill(writer, times, own.stream().mapToLong(Edge::time));
      ArrayTarget none = writer.taskArray(Split.TEST, "seeds", DType.INT32, 0, 2);
      sets.add(new Manifest.SeedSet(Split.TRAIN, name, seeds.entry(), null, times.entry()));
      sets.add(new Manifest.SeedSet(Split.TEST, name, none.entry(), null, null));
    }
    writer.task(new Manifest.Task("links", "link_prediction", null, List.of(), sets));
  }

  public static void fill(DatasetWriter writer, ArrayTarget array, LongStream values) {
    try (PartWriter part = array.openAtRow(0)) {
      values.forEachOrdered(part::putIndex);
      writer.wrote(part.finish());
    }
  }

  /** Writes the datasets that the checks open in DGL, each beside a JSON list of its edges. */
  public static void main(String[] arguments) throws IOException {
    for (String name : Arrays.asList(arguments).subList(1, arguments.length)) {
      String[] words = name.split("-", -1);
      RandomGraph graph =
          new RandomGraph(1, Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      Path directory = Path.of(arguments[0], name);
      boolean later = words[0].equals("extended");
      try (DatasetWriter writer = DatasetWriter.begin(directory, false)) {
        graph.writeTopology(writer, DType.INT32, true);
        if (!later) {
          graph.writeFeaturesAndTask(writer);
        }
        writer.commit(name, 0, Map.of());
      }
      if (later) {
        try (DatasetWriter writer = DatasetWriter.extend(DatasetFolder.local(directory))) {
          graph.writeFeaturesAndTask(writer);
          writer.commit(name, 0, Map.of());
        }
      }
      new ObjectMapper().writeValue(Path.of(directory + ".json").toFile(), graph.edges);
    }
  }
}
