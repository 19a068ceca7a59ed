package io.graphfeed.cli;

import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Skewed, weighted and timed edges on the heap. Node types are n0, n1 and so on. */
public final class RandomTypedGraph {
  /** Its ends are rows of their types. */
  public record Edge(long source, long destination, long time) {}

  public record Relation(int type, int from, int to, List<Edge> edges) implements EdgeSequence {
    public String name() {
      return Output.format("n%d:r%02d:n%d", from, type, to);
    }

    @Override
    public long firstId() {
      return 0;
    }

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
    public long time(int i) {
      return edges.get(i).time;
    }
  }

  public final List<Relation> relations = new ArrayList<>();
  private final int[] counts;
  private final DatasetWriter writer;

  /** Writes the topology. */
  public RandomTypedGraph(DatasetWriter writer, int edgeTypes, int... counts) {
    this.writer = writer;
    this.counts = counts;
    Random random = new Random(edgeTypes);
    for (int type = 0; type < counts.length; type++) {
      writer.nodeType("n" + type, counts[type], List.of());
    }
    for (int type = 0; type < edgeTypes; type++) {
      int from = type * counts.length / edgeTypes;
      int to = random.nextInt(counts.length);
      List<Edge> edges =
          Stream.generate(
                  () -> new Edge(skewed(random, from), skewed(random, to), random.nextInt(9)))
              .limit(type == 1 ? 0 : 3L * counts[from] / (1 + type))
              .sorted(
                  Comparator.comparingLong(Edge::destination)
                      .thenComparingLong(Edge::time)
                      .thenComparingLong(Edge::source))
              .toList();
      relations.add(new Relation(type, from, to, edges));
      writer.edgeType(relations.get(type).name(), edges.size());
    }
    writer.wroteTopology(
        List.of(
            writer
                .topology(DType.INT32, false, true, true)
                .write(0, offset(counts.length) + 1, 0, relations)));
  }

  private long skewed(Random random, int type) {
    return (long) (0.95 * counts[type] * Math.pow(random.nextDouble(), 4));
  }

  public long offset(int nodeType) {
    return Arrays.stream(counts, 0, nodeType).sum();
  }

  public Manifest.Array fill(ArrayTarget target, double... values) {
    ByteBuffer bytes = ByteBuffer.allocate((int) target.dataBytes()).order(ByteOrder.LITTLE_ENDIAN);
    for (double value : values) {
      switch (target.entry().dtype()) {
        case FLOAT32 -> bytes.putFloat((float) value);
        case BFLOAT16 -> bytes.putShort((short) (Float.floatToIntBits((float) value) >> 16));
        case INT32 -> bytes.putInt((int) value);
        default -> bytes.putLong((long) value);
      }
    }
    try (PartWriter part = target.openAtRow(0)) {
      part.put(bytes.array(), 0, bytes.position());
      writer.wrote(part.finish());
    }
    return target.entry();
  }

  /** Seeds that are all node 0, or its self loop if the type is an edge type. */
  public Manifest.SeedSet set(Split split, String type, int rows, Manifest.@Nullable Array labels) {
    long[] shape = type.contains(":") ? new long[] {rows, 2} : new long[] {rows};
    ArrayTarget seeds = writer.taskArray(split, "seeds", DType.INT32, shape);
    return new Manifest.SeedSet(
        split, type, fill(seeds, new double[rows * shape.length]), labels, null);
  }
}
