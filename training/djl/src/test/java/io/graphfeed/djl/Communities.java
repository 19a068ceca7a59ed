package io.graphfeed.djl;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.format.CategoryCounts;
import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.dataset.internal.io.ArrayTarget;
import io.graphfeed.dataset.internal.io.PartWriter;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.Sampler;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Users in three communities, of which a user's own feature "x" says little and its neighbours' say
 * much. Every 50th has no in-edge. The typed graph adds items, which have no feature.
 */
public final class Communities {
  static final int USERS = 300;
  static final int TRAIN = 100;
  private static final int ITEMS = 30;

  private final DatasetWriter writer;
  private final Random random = new Random(1);

  private Communities(DatasetWriter writer) {
    this.writer = writer;
  }

  static GraphDataset write(Path folder, boolean typed) {
    try (DatasetWriter writer = DatasetWriter.begin(folder, false)) {
      Communities graph = new Communities(writer);
      graph.topology(typed);
      graph.features();
      graph.task("kind", "node_classification", 3, 1, i -> i % 3);
      graph.task("tags", "node_multi_label", null, 2, i -> i / 2 % 3 == i % 2 ? 0 : 1);
      graph.task("price", "node_regression", null, 1, i -> 50_000 + 1000 * (i % 3));
      writer.commit("communities", 0, Map.of());
    }
    return GraphDataset.open(folder);
  }

  public static LoaderBuilder options(GraphDataset data) {
    return Loader.on(data)
        .device(Device.CPU)
        .threads(1)
        .sample(Sampler.neighbor(8, 4))
        .features("x")
        .batchSize(16);
  }

  static Trainer trainer(LoaderBuilder options, String task) {
    return Trainer.on(options, task).hidden(16).dropout(0.2).threads(1);
  }

  private void topology(boolean typed) {
    List<EdgeSequence> runs = new ArrayList<>();
    if (typed) {
      writer.nodeType("item", ITEMS, List.of());
    }
    writer.nodeType("user", USERS, List.of());
    if (typed) {
      runs.add(edges("item:shown_to:user", 0, ITEMS, USERS, 1));
      runs.add(edges("user:buys:item", 1, USERS, ITEMS, 4));
    }
    runs.add(edges("user:knows:user", runs.size(), USERS, USERS, 12));
    int nodes = USERS + (typed ? ITEMS : 0);
    writer.wroteTopology(
        List.of(writer.topology(DType.INT32, false, false, false).write(0, nodes + 1L, 0, runs)));
  }

  private EdgeSequence edges(String name, int type, int sources, int destinations, int degree) {
    long[] to =
        IntStream.range(0, destinations * degree)
            .mapToLong(edge -> edge / degree)
            .filter(node -> node % 50 != 7)
            .toArray();
    long[] from = Arrays.stream(to).map(v -> 3L * random.nextInt(sources / 3) + v % 3).toArray();
    for (int first = 0; first < from.length; first += degree) {
      Arrays.sort(from, first, first + degree);
    }
    writer.edgeType(name, to.length);
    return new EdgeSequence.Plain(type, 0, from, to);
  }

  private void features() {
    feature("x", DType.FLOAT32, 3, i -> (i / 3 % 3 == i % 3 ? 1 : 0) + random.nextGaussian());
    feature("broken", DType.FLOAT32, 1, i -> i % 10 == 0 ? Double.NaN : 1);
    // Neither order nor size of these indexes says anything, but each has one community.
    Map<String, Object> counts = Map.of(CategoryCounts.KEY, List.of(9, 1000));
    fill(
        writer.feature("node", "user", "categories", counts, DType.INT64, USERS, 2),
        0,
        i -> i % 2 == 0 ? i / 2 % 9 : 997 - 5 * (i / 2 % 30));
    for (DType dtype : DType.values()) {
      feature(dtype.toString(), dtype, 2, i -> sample(dtype, i));
    }
  }

  /** Element {@code i} of the feature that is named after a type. */
  static double sample(DType dtype, long i) {
    return dtype == DType.BOOL ? i % 3 % 2 : (1L << (i % 7)) * (dtype == DType.UINT8 ? 2 : -1);
  }

  private void feature(String name, DType dtype, int width, IntToDoubleFunction element) {
    fill(writer.feature("node", "user", name, null, dtype, USERS, width), 0, element);
  }

  private void task(
      String name, String kind, Integer classes, int width, IntToDoubleFunction label) {
    List<Manifest.SeedSet> sets = new ArrayList<>();
    for (Split split : Split.values()) {
      int first = TRAIN * sets.size();
      ArrayTarget labels =
          classes == null
              ? writer.taskArray(split, "labels", DType.FLOAT32, TRAIN, width)
              : writer.taskArray(split, "labels", DType.INT64, TRAIN);
      sets.add(
          new Manifest.SeedSet(
              split,
              "user",
              fill(writer.taskArray(split, "seeds", DType.INT32, TRAIN), first, i -> i),
              fill(labels, first * width, label),
              null));
    }
    writer.task(new Manifest.Task(name, kind, classes, List.of(), sets));
  }

  private Manifest.Array fill(ArrayTarget target, int first, IntToDoubleFunction element) {
    ByteBuffer bytes = ByteBuffer.allocate((int) target.dataBytes()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = first; bytes.hasRemaining(); i++) {
      double value = element.applyAsDouble(i);
      switch (target.entry().dtype()) {
        case BOOL, UINT8, INT8 -> bytes.put((byte) value);
        case INT16 -> bytes.putShort((short) value);
        case INT32 -> bytes.putInt((int) value);
        case INT64 -> bytes.putLong((long) value);
        // Enough for the samples, which are negated powers of two.
        case FLOAT16 -> bytes.putShort((short) (0x8000 | (Math.getExponent(value) + 15) << 10));
        case BFLOAT16 -> bytes.putShort((short) (Float.floatToIntBits((float) value) >> 16));
        case FLOAT32 -> bytes.putFloat((float) value);
        case FLOAT64 -> bytes.putDouble(value);
      }
    }
    try (PartWriter part = target.openAtRow(0)) {
      part.put(bytes.array(), 0, bytes.position());
      writer.wrote(part.finish());
    }
    return target.entry();
  }
}
