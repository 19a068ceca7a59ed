package io.graphfeed.preprocess.internal.nodes;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.preprocess.internal.attributes.AttributeRange;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.attributes.TableAttributes;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.base.FeatureDigests;
import io.graphfeed.preprocess.internal.base.InputLedger;
import io.graphfeed.preprocess.internal.base.ValueDigest;
import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Routing;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.write.FeatureWriter;
import io.graphfeed.preprocess.internal.write.TaskWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Shuffles each node's attributes into row order, and writes the node features and tasks. */
public final class NodeWriter {
  /** A type's slices are consecutive, and all but the last have {@code sliceRows}. */
  private record Slicing(
      int firstSlice, int slices, int sliceRows, long bytes, List<Integer> tables)
      implements Serializable {}

  /** A block on its way. It has a table's values, or else a list's ids. */
  private record Sender(
      int table,
      Slicing slicing,
      NumberedIds ids,
      @Nullable SpillFile<Attributes> values,
      NodeScan.@Nullable Listed list,
      long bytes)
      implements Serializable {}

  private record Written(
      List<FilePiece> pieces,
      List<ValueDigest> digests,
      List<SeedRows.Part> seeds,
      List<NodeSlice.Absent> absent)
      implements Serializable {}

  private final JobContext run;
  private final List<NodeScan.Result> tables;
  private final Numbering numbering;
  private final List<NodeSlice.Bounds> slices = new ArrayList<>();
  private final Map<String, Slicing> slicings = new HashMap<>();

  public NodeWriter(JobContext run, List<NodeScan.Result> scanned, Numbering numbering) {
    this.run = run;
    this.tables = scanned.stream().filter(scan -> !scan.table().attributes().isEmpty()).toList();
    this.numbering = numbering;
    numbering.types().forEach((type, nodes) -> slice(type, nodes.count()));
  }

  private void slice(String type, long count) {
    List<Integer> own = new ArrayList<>();
    long rowBytes = 0;
    long bytes = 0;
    for (int table = 0; table < tables.size(); table++) {
      List<NodeScan.Block> blocks =
          tables.get(table).blocks().stream().filter(block -> block.type().equals(type)).toList();
      if (!blocks.isEmpty()) {
        own.add(table);
        long rows = blocks.stream().mapToLong(block -> block.ids().size()).sum();
        long values = blocks.stream().mapToLong(NodeScan.Block::bytes).sum();
        rowBytes += 8 + values / rows;
        bytes += 8 * rows + values;
      }
    }
    int first = slices.size();
    int sliceRows = run.workspace().rowsOf(rowBytes);
    for (long row = 0; row < count && !own.isEmpty(); row += sliceRows) {
      slices.add(new NodeSlice.Bounds(type, row, (int) Math.min(sliceRows, count - row)));
    }
    slicings.put(type, new Slicing(first, slices.size() - first, sliceRows, bytes, own));
  }

  public void write(
      DType ids, BaseDataset base, InputLedger ledger, @Nullable Long validationFrom) {
    if (slices.isEmpty()) {
      return;
    }
    List<TableAttributes> described = tables.stream().map(this::describe).toList();
    JavaRDD<NodeSlice> assembled = assemble();
    FeatureWriter features =
        FeatureWriter.prepare(
            run,
            "node",
            described,
            assembled.flatMap(s -> s.ranges().iterator()),
            base,
            validationFrom);
    features.recordBlanks(ledger);
    FeatureDigests digests = ledger.features("node", described);
    run.stage("Writing node data");
    Workspace workspace = run.workspace();
    List<Written> written =
        JavaSerialized.collect(
            assembled.map(
                slice ->
                    new Written(
                        slice.ranges().stream().flatMap(p -> features.write(p).stream()).toList(),
                        slice.ranges().stream().flatMap(p -> digests.of(p).stream()).toList(),
                        slice.storeSeeds(workspace),
                        slice.absent())));
    BlockShuffle.discard(assembled);
    noteAbsent(written);
    tables.forEach(table -> table.blocks().forEach(block -> block.values().delete()));
    written.forEach(slice -> run.writer().wrote(slice.pieces));
    List<SeedRows.Part> seeds = written.stream().flatMap(slice -> slice.seeds.stream()).toList();
    ledger.checkAndRecord(written.stream().flatMap(slice -> slice.digests.stream()).toList());
    ledger.tasks(run, described, seeds);
    TaskWriter.run(run, described, seeds, false, ids, base);
  }

  /** Takes the tables' values for a range of nodes, and their seeds, on an executor. */
  public interface SliceReader<R> extends Serializable {
    R read(List<AttributeRange> ranges, List<SeedRows.Part> seeds);
  }

  /** The tables that ranges are of, by their number. */
  public List<NodeScan.Result> tables() {
    return tables;
  }

  /**
   * Passes on the ranges in place of writing them, and returns the results in order of type and
   * row.
   */
  public <R> List<R> read(SliceReader<R> reader) {
    Workspace workspace = run.workspace();
    return slices.isEmpty()
        ? List.of()
        : JavaSerialized.collect(
            assemble().map(slice -> reader.read(slice.ranges(), slice.storeSeeds(workspace))));
  }

  private void noteAbsent(List<Written> written) {
    Map<NodeSlice.Absent, Long> totals =
        new TreeMap<>(
            Comparator.comparingInt(NodeSlice.Absent::table).thenComparing(NodeSlice.Absent::type));
    for (Written slice : written) {
      slice.absent.forEach(part -> totals.merge(part, part.nodes(), Long::sum));
    }
    totals.forEach(
        (part, nodes) ->
            run.note(
                "%d of the %d nodes of '%s' are not in %s, so their features are imputed or zero"
                    .formatted(
                        nodes,
                        numbering.nodes(part.type()).count(),
                        part.type(),
                        tables.get(part.table()).table().source().name())));
  }

  private TableAttributes describe(NodeScan.Result scan) {
    Map<String, Long> counts = new TreeMap<>(TypePattern.ORDER);
    scan.types().forEach(type -> counts.put(type, numbering.nodes(type).count()));
    return new TableAttributes(scan.table().attributes(), scan.shapes(), counts);
  }

  private JavaRDD<NodeSlice> assemble() {
    List<Sender> senders = new ArrayList<>();
    for (int table = 0; table < tables.size(); table++) {
      NodeScan.Result scan = tables.get(table);
      for (NodeScan.Block block : scan.blocks()) {
        NumberedIds ids = numbering.of(block.ids());
        senders.add(
            new Sender(table, slicing(block.type()), ids, block.values(), null, block.bytes()));
      }
      for (NodeScan.Listed list :
          scan.blocks().isEmpty() ? List.<NodeScan.Listed>of() : scan.lists()) {
        NumberedIds ids = numbering.of(list.ids());
        Slicing slicing = slicing(scan.table().type().name());
        senders.add(new Sender(table, slicing, ids, null, list, 16L * ids.size()));
      }
    }
    List<NodeSlice.Bounds> bounds = slices;
    Map<String, Slicing> slicingOfType = slicings;
    List<AttributeSpec> specs = tables.stream().map(scan -> scan.table().attributes()).toList();
    return BlockShuffle.deliver(
        run.batched(senders, Sender::bytes, run.workspace().taskBytes())
            .flatMap(sender -> send(sender).iterator()),
        slices.size(),
        this::bytesOf,
        run.workspace().taskBytes(),
        (slice, deliveries) -> {
          NodeSlice.Bounds own = bounds.get(slice);
          return new NodeSlice(
              own, specs, requireNonNull(slicingOfType.get(own.type())).tables, deliveries);
        });
  }

  private long bytesOf(int slice) {
    NodeSlice.Bounds bounds = slices.get(slice);
    Slicing slicing = slicing(bounds.type());
    // A slice also holds a place for each node that has no row, as most have none in an append.
    long full = run.workspace().taskBytes() * bounds.size() / slicing.sliceRows;
    return Math.max(4L * bounds.size(), Math.min(full, slicing.bytes));
  }

  private Slicing slicing(String type) {
    return requireNonNull(slicings.get(type));
  }

  private static List<Tuple2<Integer, NodeSlice.Delivery>> send(Sender sender) {
    Slicing slicing = sender.slicing;
    LongList rows = sender.ids.rows();
    Attributes values = sender.values == null ? null : sender.values.load();
    IdList ids = values == null ? sender.ids.ids().load() : new IdList();
    Routing routing =
        Routing.of(
            rows.size(),
            slicing.slices,
            i -> rows.get(i) < 0 ? Routing.NOWHERE : (int) (rows.get(i) / slicing.sliceRows));
    return routing.pack(
        slicing.firstSlice,
        slice -> {
          int[] own = routing.items(slice);
          LongList offsets = new LongList(own.length);
          Arrays.stream(own).forEach(i -> offsets.add(rows.get(i) % slicing.sliceRows));
          return values != null
              ? new NodeSlice.Values(sender.table, offsets, values.select(own))
              : new NodeSlice.ListedNodes(
                  sender.table, offsets, ids.select(own), requireNonNull(sender.list));
        });
  }
}
