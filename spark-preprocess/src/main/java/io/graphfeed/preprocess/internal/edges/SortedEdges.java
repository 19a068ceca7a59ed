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
   */
  private record Placed(
      Stored<ArrayList<EdgeBlock>> blocks,
      long firstNode,
      long endNode,
      long firstEdge,
      Map<Integer, Long> firstIds)
      implements Serializable {}

  private record Written(
      TopologyWriter.@Nullable Part topology, List<Piece> features, List<Digest> digests)
      implements Serializable {}

  private final Run run;
  private final EdgeSchema schema;
  private final List<Placed> placed = new ArrayList<>();
  private final List<Seeds.Part> seeds = new ArrayList<>();
  private final SortedRange.Tally[] totals;

  private SortedEdges(Run run, EdgeSchema schema, List<SortedRange> ranges) {
    this.run = run;
    this.schema = schema;
    totals = new SortedRange.Tally[schema.types().size()];
    Arrays.setAll(totals, type -> new SortedRange.Tally(type, 0, 0, 0, false, Mirror.NONE));
    long node = 0;
    long edge = 0;
    for (SortedRange range : ranges) {
      boolean isLast = placed.size() == ranges.size() - 1;
      long endNode = isLast ? schema.nodes() + 1 : Math.max(node, range.lastNode() + 1);
      Map<Integer, Long> firstIds = new HashMap<>();
      placed.add(new Placed(range.blocks(), node, endNode, edge, firstIds));
      for (SortedRange.Tally tally : range.tallies()) {
        firstIds.put(tally.type(), totals[tally.type()].edges());
        totals[tally.type()] = totals[tally.type()].plus(tally);
        edge += tally.edges();
      }
      node = endNode;
      seeds.addAll(range.seeds());
    }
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
    Mirror.check(schema, Arrays.stream(sorted.totals).map(SortedRange.Tally::mirror).toList());
    long shadowed = Arrays.stream(sorted.totals).mapToLong(SortedRange.Tally::shadowed).sum();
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
   */
  public void write(List<Shapes> shapes, DType ids, Earlier earlier, Ledger ledger) {
    EdgeSchema types = schema;
    TopologyTarget topology = earlier.isExtended() ? null : declareTopology(ids);
    for (int type = 0; type < totals.length && topology == null; type++) {
      SortedRange.Tally own = totals[type];
      earlier.checkSameEdges(
          types.types().get(type).name(),
          own.fingerprint(),
          own.hasTwins() || types.specOf(type).dedup(),
          types.specOf(type).attributes());
    }
    JavaRDD<Portion> portions =
        run.taskPer(placed).flatMap(p -> portions(p, p.blocks.load(), types).iterator());
    Features features = Features.prepare(run, "edge", tables(shapes, true), portions, earlier);
    FeatureDigests digests = ledger.features("edge", tables(shapes, true));
    run.stage("Writing edges");
    List<Written> written =
        Boxed.collect(
            run.taskPer(placed).map(range -> write(range, types, topology, features, digests)));
    placed.forEach(range -> range.blocks.delete());
    written.forEach(range -> run.writer().wrote(range.features));
    if (topology != null) {
      run.writer().wroteTopology(written.stream().map(w -> requireNonNull(w.topology)).toList());
    }

    ledger.enter(written.stream().flatMap(range -> range.digests.stream()).toList());
    ledger.tasks(run, tables(shapes, false), seeds);
    TaskStage.run(run, tables(shapes, false), seeds, true, ids, earlier);
  }

  private TopologyTarget declareTopology(DType ids) {
    for (SortedRange.Tally type : totals) {
      run.writer()
          .edgeType(schema.types().get(type.type()).name(), type.edges(), type.fingerprint());
    }
    List<AttributeSpec> specs = schema.specs().stream().map(EdgeSpec::attributes).toList();
    return run.writer()
        .topology(
            ids,
            run.forDgl(),
            specs.stream().anyMatch(AttributeSpec::weighted),
            specs.stream().anyMatch(spec -> spec.time() != null));
  }

  private List<Features.Table> tables(List<Shapes> shapes, boolean withReverses) {
    List<Features.Table> tables = new ArrayList<>();
    for (int spec = 0; spec < shapes.size(); spec++) {
      Map<String, Long> counts = new LinkedHashMap<>();
      for (SortedRange.Tally total : totals) {
        EdgeSchema.Type type = schema.types().get(total.type());
        if (type.spec() == spec && (withReverses || !type.generated())) {
          counts.put(type.name(), total.edges());
        }
      }
      tables.add(
          new Features.Table(schema.specs().get(spec).attributes(), shapes.get(spec), counts));
    }
    return tables;
  }

  private static List<Portion> portions(Placed range, List<EdgeBlock> blocks, EdgeSchema schema) {
    List<Portion> portions = new ArrayList<>();
    for (EdgeBlock block : blocks) {
      EdgeSchema.Type type = schema.types().get(block.type());
      if (block.attributes() != null) {
        portions.add(
            new Portion(
                type.spec(),
                type.name(),
                requireNonNull(range.firstIds.get(block.type())),
                block.attributes(),
                IntStream.range(0, block.size()).toArray(),
                edge -> Marks.split(block.marks(edge), 0) == Split.TRAIN));
      }
    }
    return portions;
  }

  private static Written write(
      Placed range,
      EdgeSchema schema,
      @Nullable TopologyTarget topology,
      Features features,
      FeatureDigests digests) {
    List<EdgeBlock> blocks = range.blocks.load();
    List<SortedRange.Writable> runs =
        blocks.stream()
            .map(
                block ->
                    new SortedRange.Writable(
                        block,
                        schema.specOf(block.type()).attributes().weighted(),
                        requireNonNull(range.firstIds.get(block.type()))))
            .toList();
    List<Portion> portions = portions(range, blocks, schema);
    return new Written(
        topology == null
            ? null
            : topology.write(range.firstNode, range.endNode, range.firstEdge, runs),
        portions.stream().flatMap(p -> features.write(p).stream()).toList(),
        portions.stream().flatMap(p -> digests.of(p).stream()).toList());
  }
}
