package io.graphfeed.preprocess.internal.edges;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import io.graphfeed.dataset.internal.write.TopologyWriter;
import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Earlier;
import io.graphfeed.preprocess.internal.Engine;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.attributes.Features;
import io.graphfeed.preprocess.internal.attributes.Marks;
import io.graphfeed.preprocess.internal.attributes.Portion;
import io.graphfeed.preprocess.internal.attributes.Seeds;
import io.graphfeed.preprocess.internal.attributes.Shapes;
import io.graphfeed.preprocess.internal.attributes.TaskStage;
import io.graphfeed.preprocess.internal.ids.EndIds;
import io.graphfeed.preprocess.internal.ledger.Digest;
import io.graphfeed.preprocess.internal.ledger.FeatureDigests;
import io.graphfeed.preprocess.internal.ledger.Ledger;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** All edges of a graph, sorted and stored, and what is written from them. */
public final class SortedEdges {
  /**
   * A range that knows its place.
   *
   * @param firstIds for each of its types, the id of its first edge
   * @param firstHistoryRows the same among each type's held-out edges
   */
  private record Placed(
      Stored<SortedRange.Blocks> blocks,
      long firstNode,
      long endNode,
      long firstEdge,
      Map<Integer, Long> firstIds,
      Map<Integer, Long> firstHistoryRows)
      implements Serializable {}

  private record Written(
      TopologyWriter.@Nullable Part topology, List<Piece> pieces, List<Digest> digests)
      implements Serializable {}

  private final Run run;
  private final EdgeSchema schema;
  private final List<Placed> placed = new ArrayList<>();
  private final List<Seeds.Part> seeds = new ArrayList<>();
  private final SortedRange.Tally[] totals;
  private final SortedRange.Tally[] historyTotals;

  private SortedEdges(Run run, EdgeSchema schema, List<SortedRange> ranges) {
    this.run = run;
    this.schema = schema;
    totals = new SortedRange.Tally[schema.types().size()];
    Arrays.setAll(totals, SortedRange.Tally::none);
    historyTotals = totals.clone();
    long node = 0;
    long edge = 0;
    for (SortedRange range : ranges) {
      boolean isLast = placed.size() == ranges.size() - 1;
      long endNode = isLast ? schema.nodes() + 1 : Math.max(node, range.lastNode() + 1);
      placed.add(
          new Placed(
              range.blocks(),
              node,
              endNode,
              edge,
              append(range.graph(), totals),
              append(range.history(), historyTotals)));
      edge += range.graph().stream().mapToLong(SortedRange.Tally::edges).sum();
      node = endNode;
      seeds.addAll(range.seeds());
    }
  }

  /** Adds to each type's total, and returns its count before that. */
  private static Map<Integer, Long> append(
      List<SortedRange.Tally> tallies, SortedRange.Tally[] to) {
    Map<Integer, Long> before = new HashMap<>();
    for (SortedRange.Tally tally : tallies) {
      before.put(tally.type(), to[tally.type()].edges());
      to[tally.type()] = to[tally.type()].plus(tally);
    }
    return before;
  }

  public static SortedEdges sort(Run run, Engine engine, EdgeSchema schema, List<EdgeInput> all) {
    Workspace workspace = run.workspace();
    Map<Boolean, List<EdgeInput>> groups =
        all.stream().collect(Collectors.partitioningBy(i -> schema.dedupsOverTime(i.type())));
    List<EdgeInput> inputs = new ArrayList<>(requireNonNull(groups.get(false)));
    List<EdgeInput> repeating = requireNonNull(groups.get(true));
    if (!repeating.isEmpty()) {
      run.stage("Finding each pair's first edge");
      Crowds pairs = Crowds.find(run, repeating, schema, false);
      engine
          .sort(repeating, schema, false, pairs, (range, own) -> earliest(own, schema, workspace))
          .forEach(inputs::addAll);
      repeating.forEach(input -> input.block().delete());
    }
    run.stage("Sorting edges");
    Crowds crowds = Crowds.find(run, inputs, schema, true);
    List<SortedRange> ranges =
        engine.sort(
            inputs,
            schema,
            true,
            crowds,
            (range, own) -> SortedRange.finish(own, schema, crowds, workspace));
    inputs.forEach(input -> input.block().delete());
    SortedEdges sorted = new SortedEdges(run, schema, ranges);
    Mirror.check(run, schema, ranges);
    long shadowed = ranges.stream().mapToLong(SortedRange::shadowed).sum();
    if (shadowed > 0) {
      run.note(shadowed + " more rows have the ends of a held-out edge, so they stay out too");
    }
    return sorted;
  }

  private static List<EdgeInput> earliest(
      List<EdgeBlock> sorted, EdgeSchema schema, Workspace workspace) {
    List<EdgeInput> inputs = new ArrayList<>();
    for (EdgeBlock all : sorted) {
      EdgeBlock edges = ParallelEdges.earliest(all, schema.specOf(all.type()));
      inputs.add(
          new EdgeInput(
              workspace.store(edges),
              edges.type(),
              EndIds.ROWS,
              EndIds.ROWS,
              EdgeSchema.NO_REVERSE,
              List.of(),
              edges.size(),
              EdgeInput.bytesOf(edges),
              EdgeKey.of(edges.select(EdgeInput.sampled(edges, workspace)), schema)));
    }
    return inputs;
  }

  /**
   * Writes the features, the tasks and, unless the dataset has one, the topology.
   *
   * @param shapes for each of the schema's specs
   * @param validationFrom the earliest time at which a validation split starts, if any is by time
   */
  public void write(
      List<Shapes> shapes,
      DType ids,
      Earlier earlier,
      Ledger ledger,
      @Nullable Long validationFrom) {
    EdgeSchema types = schema;
    History history = new History(schema, totals, historyTotals, earlier);
    TopologyTarget topology = earlier.isExtended() ? null : declareTopology(ids, history);
    for (int type = 0; type < totals.length && topology == null; type++) {
      SortedRange.Tally own = history.withGraph(type);
      earlier.checkSameEdges(
          types.types().get(type).name(),
          own.fingerprint(),
          own.hasTwins() || types.specOf(type).dedup(),
          types.specOf(type).attributes());
    }
    JavaRDD<Portion> portions =
        run.taskPer(placed).flatMap(p -> portions(p, p.blocks.load(), types, history).iterator());
    List<Features.Table> stored = tables(shapes, history, true);
    Features features = Features.prepare(run, "edge", stored, portions, earlier, validationFrom);
    FeatureDigests digests = ledger.features("edge", stored);
    run.stage("Writing edges");
    List<Written> written =
        Boxed.collect(
            run.taskPer(placed)
                .map(range -> write(range, types, topology, history, features, digests)));
    placed.forEach(range -> range.blocks.delete());
    written.forEach(range -> run.writer().wrote(range.pieces));
    if (topology != null) {
      run.writer().wroteTopology(written.stream().map(w -> requireNonNull(w.topology)).toList());
    }

    ledger.enter(written.stream().flatMap(range -> range.digests.stream()).toList());
    List<Features.Table> given = tables(shapes, history, false);
    ledger.tasks(run, given, seeds);
    TaskStage.run(run, given, seeds, true, ids, earlier);
  }

  private TopologyTarget declareTopology(DType ids, History history) {
    for (SortedRange.Tally type : totals) {
      run.writer()
          .edgeType(
              schema.types().get(type.type()).name(),
              type.edges(),
              history.withGraph(type.type()).fingerprint());
    }
    history.declare(run.writer(), schema, ids);
    List<AttributeSpec> specs = schema.specs().stream().map(EdgeSpec::attributes).toList();
    return run.writer()
        .topology(
            ids,
            run.forDgl(),
            specs.stream().anyMatch(AttributeSpec::weighted),
            specs.stream().anyMatch(spec -> spec.time() != null));
  }

  private List<Features.Table> tables(List<Shapes> shapes, History history, boolean withReverses) {
    List<Features.Table> tables = new ArrayList<>();
    for (int spec = 0; spec < shapes.size(); spec++) {
      Map<String, Long> counts = new LinkedHashMap<>();
      for (SortedRange.Tally total : totals) {
        EdgeSchema.Type type = schema.types().get(total.type());
        if (type.spec() == spec && (withReverses || !type.generated())) {
          counts.put(type.name(), history.withGraph(total.type()).edges());
        }
      }
      tables.add(
          new Features.Table(schema.specs().get(spec).attributes(), shapes.get(spec), counts));
    }
    return tables;
  }

  private static List<Portion> portions(
      Placed range, SortedRange.Blocks blocks, EdgeSchema schema, History history) {
    List<Portion> portions = new ArrayList<>();
    for (EdgeBlock block : blocks.graph()) {
      if (block.attributes() != null) {
        long first = requireNonNull(range.firstIds.get(block.type()));
        portions.add(
            portion(
                block, schema, first, edge -> Marks.split(block.marks(edge), 0) == Split.TRAIN));
      }
    }
    for (EdgeBlock block : blocks.history()) {
      if (history.has(block.type())) {
        long row = requireNonNull(range.firstHistoryRows.get(block.type()));
        portions.add(portion(block, schema, history.firstId(block.type()) + row, edge -> false));
      }
    }
    return portions;
  }

  private static Portion portion(
      EdgeBlock block, EdgeSchema schema, long firstId, IntPredicate training) {
    EdgeSchema.Type type = schema.types().get(block.type());
    return new Portion(
        type.spec(),
        type.name(),
        firstId,
        requireNonNull(block.attributes()),
        IntStream.range(0, block.size()).toArray(),
        training,
        edge -> block.hasTimes() ? block.time(edge) : Long.MIN_VALUE);
  }

  private static Written write(
      Placed range,
      EdgeSchema schema,
      @Nullable TopologyTarget topology,
      History history,
      Features features,
      FeatureDigests digests) {
    SortedRange.Blocks blocks = range.blocks.load();
    List<SortedRange.Writable> runs =
        blocks.graph().stream()
            .map(
                block ->
                    new SortedRange.Writable(
                        block,
                        schema.specOf(block.type()).attributes().weighted(),
                        requireNonNull(range.firstIds.get(block.type()))))
            .toList();
    List<Portion> portions = portions(range, blocks, schema, history);
    List<Piece> pieces = new ArrayList<>();
    portions.forEach(portion -> pieces.addAll(features.write(portion)));
    for (EdgeBlock block : topology == null ? List.<EdgeBlock>of() : blocks.history()) {
      pieces.addAll(history.write(block, requireNonNull(range.firstHistoryRows.get(block.type()))));
    }
    return new Written(
        topology == null
            ? null
            : topology.write(range.firstNode, range.endNode, range.firstEdge, runs),
        pieces,
        portions.stream().flatMap(p -> digests.of(p).stream()).toList());
  }
}
