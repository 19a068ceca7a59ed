package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.write.ArrayTarget;
import io.graphfeed.dataset.internal.write.PartWriter;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.Exchange;
import io.graphfeed.preprocess.internal.NodeSpec;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.SplitSpec;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.ids.Numbering;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Moves each node's values to the task that holds its row, which writes them in row order. */
public final class NodeStage {
  /**
   * Consecutive rows, which start {@code skipped} rows into the range that {@code splits} covers.
   */
  private record Slice(long firstRow, int size, Stored<byte[]> splits, int skipped)
      implements Serializable {}

  /** Some rows of a slice, by their offsets in it. Labels are class codes. */
  private record Parcel(int[] offsets, byte[][] features, int[] labels) implements Serializable {}

  private record Written(List<Piece> pieces, TaskStage.Part seeds) implements Serializable {}

  /** What tasks need to know. */
  private record Plan(
      Workspace workspace,
      List<Slice> slices,
      List<ArrayTarget> targets,
      int[] rowBytes,
      @Nullable Classes classes)
      implements Serializable {}

  private final Run run;
  private final String nodeType;
  private final NodeSpec spec;
  private final Numbering numbering;

  public NodeStage(Run run, String nodeType, NodeSpec spec, Numbering numbering) {
    this.run = run;
    this.nodeType = nodeType;
    this.spec = spec;
    this.numbering = numbering;
  }

  /** The blocks are the numbering's, from {@code firstBlock} on. */
  public void write(List<NodeScan.Block> blocks, int firstBlock, boolean hasTask) {
    if (spec.features().isEmpty() && !hasTask) {
      return;
    }
    run.stage("Writing node data");
    Plan plan = plan(blocks);
    JavaRDD<Tuple2<Integer, Parcel>> parcels =
        blocks.isEmpty()
            ? run.context().emptyRDD()
            : numbering
                .mapBlocks(firstBlock, blocks.size(), (b, rows) -> pack(blocks.get(b), rows, plan))
                .flatMap(packed -> packed);
    List<Written> written =
        Exchange.deliver(parcels, plan.slices.size(), (slice, own) -> write(slice, own, plan))
            .collect();
    blocks.forEach(block -> block.values().delete());
    written.forEach(slice -> run.writer().wrote(slice.pieces));
    if (hasTask) {
      List<TaskStage.Part> parts = written.stream().map(Written::seeds).toList();
      TaskStage.run(run, nodeType, numbering.nodeCount(), parts, plan.classes);
    }
  }

  private Plan plan(List<NodeScan.Block> blocks) {
    List<ArrayTarget> targets = new ArrayList<>();
    int[] rowBytes = new int[spec.features().size()];
    for (int f = 0; f < rowBytes.length; f++) {
      NodeSpec.Feature feature = spec.features().get(f);
      int width = blocks.get(0).widths()[f];
      if (width == 0) {
        throw new BadInputException("feature '" + feature.name() + "'", "its arrays are all empty");
      }
      rowBytes[f] = width * feature.dtype().bytes();
      targets.add(
          run.writer()
              .feature(
                  "node", nodeType, feature.name(), null, feature.dtype(), numbering.nodeCount(), width));
    }
    int sliceRows = run.workspace().rowsOf(Arrays.stream(rowBytes).sum());
    List<Slice> slices = new ArrayList<>();
    for (Numbering.Range range : numbering.ranges()) {
      for (int done = 0; done < range.size(); done += sliceRows) {
        int size = Math.min(sliceRows, range.size() - done);
        slices.add(new Slice(range.firstRow() + done, size, range.splits(), done));
      }
    }
    Classes classes = spec.label() == null ? null : Classes.find(run, blocks, spec.label());
    return new Plan(run.workspace(), slices, targets, rowBytes, classes);
  }

  private static Iterator<Tuple2<Integer, Parcel>> pack(
      NodeScan.Block block, long[] rows, Plan plan) {
    NodeScan.Values values = block.values().load();
    int[] codes = plan.classes == null ? new int[0] : plan.classes.codes(block.labelNames().load());
    long[] starts = plan.slices.stream().mapToLong(Slice::firstRow).toArray();
    return Exchange.send(
        rows.length,
        starts.length,
        i -> {
          int found = Arrays.binarySearch(starts, rows[i]);
          return found >= 0 ? found : -found - 2;
        },
        (slice, own) -> {
          byte[][] features = new byte[plan.rowBytes.length][];
          Arrays.setAll(features, f -> select(values.features()[f], plan.rowBytes[f], own));
          return new Parcel(
              Arrays.stream(own).map(i -> (int) (rows[i] - starts[slice])).toArray(),
              features,
              Arrays.stream(own)
                  .map(i -> values.labels()[i])
                  .map(name -> name == NodeScan.NO_LABEL ? name : codes[name])
                  .toArray());
        });
  }

  private static byte[] select(byte[] values, int rowBytes, int[] rows) {
    byte[] chosen = new byte[rows.length * rowBytes];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(values, rows[i] * rowBytes, chosen, i * rowBytes, rowBytes);
    }
    return chosen;
  }

  private static Written write(int number, List<Parcel> parcels, Plan plan) {
    Slice slice = plan.slices.get(number);
    List<Piece> pieces = new ArrayList<>();
    for (int f = 0; f < plan.rowBytes.length; f++) {
      int rowBytes = plan.rowBytes[f];
      byte[] values = new byte[slice.size * rowBytes];
      for (Parcel parcel : parcels) {
        for (int i = 0; i < parcel.offsets.length; i++) {
          System.arraycopy(
              parcel.features[f], i * rowBytes, values, parcel.offsets[i] * rowBytes, rowBytes);
        }
      }
      try (PartWriter writer = plan.targets.get(f).openAtRow(slice.firstRow)) {
        writer.put(values, 0, values.length);
        pieces.addAll(writer.finish());
      }
    }
    return new Written(pieces, seeds(slice, parcels, plan));
  }

  private static TaskStage.Part seeds(Slice slice, List<Parcel> parcels, Plan plan) {
    int[] labels = new int[slice.size];
    Arrays.fill(labels, NodeScan.NO_LABEL);
    for (Parcel parcel : parcels) {
      for (int i = 0; i < parcel.offsets.length; i++) {
        labels[parcel.offsets[i]] = parcel.labels[i];
      }
    }
    byte[] splits =
        Arrays.copyOfRange(slice.splits.load(), slice.skipped, slice.skipped + slice.size);
    int[] counts = new int[Split.values().length];
    for (int i = 0; i < splits.length; i++) {
      if (plan.classes != null && labels[i] == NodeScan.NO_LABEL) {
        splits[i] = SplitSpec.NONE;
      } else if (splits[i] != SplitSpec.NONE) {
        counts[splits[i]]++;
      }
    }
    return new TaskStage.Part(
        slice.firstRow, counts, plan.workspace.store(new TaskStage.Members(splits, labels)));
  }
}
