package io.graphfeed.preprocess.internal;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.write.Piece;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeScan;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.edges.EdgeSurvey;
import io.graphfeed.preprocess.internal.edges.SortedEdges;
import io.graphfeed.preprocess.internal.ids.Dictionary;
import io.graphfeed.preprocess.internal.ids.EndIds;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdMapStage;
import io.graphfeed.preprocess.internal.ids.Numbering;
import io.graphfeed.preprocess.internal.ids.Strays;
import io.graphfeed.preprocess.internal.ledger.Ledger;
import io.graphfeed.preprocess.internal.nodes.EveryNode;
import io.graphfeed.preprocess.internal.nodes.NodeScan;
import io.graphfeed.preprocess.internal.nodes.NodeStage;
import io.graphfeed.preprocess.internal.nodes.StrayNodes;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.JobRecord;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.sql.SqlEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Builds a graph from its tables: read, number, check, sort, write. */
public final class TableJob {
  private final GraphSpec graph;
  private final Earlier earlier;
  private final List<NodeScan> nodeScans;
  private final List<EdgeScan> edgeScans;
  private final NodeTypes nodeTypes;
  private final Ledger ledger;
  private long droppedEdges;

  /** Checks every table's columns, so that a wrong one is reported before any work. */
  public TableJob(GraphSpec graph, Earlier earlier) {
    this.graph = graph;
    this.earlier = earlier;
    nodeTypes = new NodeTypes(graph, earlier);
    ledger = new Ledger(earlier);
    nodeScans = graph.nodes().stream().map(NodeScan::new).toList();
    edgeScans = graph.edges().stream().map(EdgeScan::new).toList();
  }

  /** The edge rows that were left out on request, with no record of each. */
  public long droppedEdges() {
    return droppedEdges;
  }

  /** The dropped rows of all tables that the dataset does not count already. */
  public long droppedRows() {
    return ledger.newlyDropped();
  }

  /** The manifest's {@code job}, once this one is written. */
  public Map<String, Object> recordedIn(JobRecord record) {
    return ledger.recordedIn(record);
  }

  /**
   * Writes every array. The nodes' come first, so that the disk takes them while edges are sorted.
   *
   * @param moreNodeData writes what no table holds, given the type of node ids
   */
  public void write(Run run, boolean withSql, Consumer<DType> moreNodeData) {
    Engine engine = withSql ? new SqlEngine(run) : new PackedEngine(run);
    List<NodeScan.Result> nodes = new ArrayList<>();
    for (NodeScan scan : nodeScans) {
      nodes.add(scan.run(run, graph.rules()));
      nodeTypes.add(nodes.size(), nodes.get(nodes.size() - 1));
    }
    Map<String, Dictionary> dictionaries = withSql ? Map.of() : nodeTypes.makeDictionaries(run);
    List<EdgeScan.Result> edges =
        edgeScans.stream().map(s -> read(run, engine, s, dictionaries)).toList();
    JobTimes times = new JobTimes(graph, earlier, nodes, edges);
    times.check();
    times.recordIn(run.writer());
    EdgeTypes edgeTypes = new EdgeTypes(edges, earlier);
    edgeTypes.names().forEach(nodeTypes::addEnds);

    Numbering numbering = nodeTypes.number(run, engine);
    EdgeSchema schema = edgeTypes.schema(counts(numbering));
    checkHasNodes(schema);
    Cautions.about(schema, graph, earlier).forEach(run::note);
    for (NodeScan.Result scan : nodes) {
      long dropped =
          StrayNodes.check(
              run,
              scan,
              numbering,
              nodeTypes::takesNewNodes,
              nodeTypes::declarationOf,
              remedyForNewRows());
      ledger.dropped(scan.table().type(), scan.table().source(), dropped);
    }
    List<EdgeInput> inputs = new ArrayList<>();
    BiFunction<String, @Nullable IdBlock, EndIds> ends = nodeTypes.ends(run, numbering);
    for (EdgeScan.Result scan : edges) {
      EdgeSurvey survey = EdgeSurvey.run(run, scan, ends, schema);
      report(run, scan, survey.strays().plus(engine.straysOf(scan.table())));
      inputs.addAll(survey.inputs());
    }

    DType ids = DType.indexFor(schema.nodes());
    if (!earlier.isExtended()) {
      declareNodes(run, numbering);
    }
    new NodeStage(run, nodes, numbering).write(ids, earlier, ledger, times.validationFrom());
    if (graph.everyNode() != null) {
      EveryNode.write(run, graph.everyNode(), graph.rules(), numbering, ids);
    }
    moreNodeData.accept(ids);
    if (!edges.isEmpty()) {
      SortedEdges.sort(run, engine, schema, inputs)
          .write(edgeTypes.shapes(), ids, earlier, ledger, times.validationFrom());
    }
    if (earlier.isExtended() && earlier.manifest().rejects() != null) {
      run.rejects().forgetThoseIn(run, earlier.folder().resolve(earlier.manifest().rejects()));
    }
  }

  private EdgeScan.Result read(
      Run run, Engine engine, EdgeScan scan, Map<String, Dictionary> dictionaries) {
    EdgeSpec spec = scan.table().spec();
    run.stage("Reading edges of " + spec.type().name());
    scan.notes().forEach(run::note);
    List<String> parts = spec.type().parts();
    // A reject names its file and line, and a count is checked row by row, so both need a scan.
    if (!run.rejectsBadRows()
        && nodeTypes.takesNewNodes(parts.get(0))
        && nodeTypes.takesNewNodes(parts.get(2))
        && engine.adopt(scan.table(), type -> nodeTypes.adds(spec, type))) {
      return scan.skipped();
    }
    EdgeScan.Result result = scan.run(run, graph.rules(), dictionaries);
    nodeTypes.add(result);
    return result;
  }

  private Map<String, Long> counts(Numbering numbering) {
    Map<String, Long> counts = new TreeMap<>(TypePattern.ORDER);
    if (earlier.isExtended()) {
      earlier.nodeTypes().forEach(type -> counts.put(type.name(), type.count()));
    }
    numbering.types().forEach((type, nodes) -> counts.put(type, nodes.count()));
    return counts;
  }

  private void checkHasNodes(EdgeSchema schema) {
    if (!earlier.isExtended() && (schema.nodes() == 0 || schema.types().isEmpty())) {
      throw new BadInputException(
          graph.edges().get(0).source().name(),
          "it has no edges, so there are no " + (schema.nodes() == 0 ? "nodes" : "edge types"));
    }
  }

  private void report(Run run, EdgeScan.Result scan, Strays strays) {
    drop(scan, scan.empty());
    if (strays.rows() == 0 || run.rejectsBadRows()) {
      return;
    }
    String edges = strays.rows() + " edges name " + strays.describe(nodeTypes::declarationOf);
    if (scan.table().spec().missingNodes() != MissingNodes.DROP) {
      boolean canAdd = strays.examples().stream().allMatch(e -> nodeTypes.takesNewNodes(e.type()));
      throw new BadInputException(
          scan.table().source().name() + (scan.table().lists().isEmpty() ? "" : " or its lists"),
          edges
              + "; --missing-nodes drop leaves those edges out"
              + (canAdd ? ", and add keeps them" : "")
              + remedyForNewRows());
    }
    run.note("dropped: " + edges);
    drop(scan, strays.rows());
  }

  private String remedyForNewRows() {
    return earlier.isExtended() ? ". " + Additions.FOR_NEW_ROWS : "";
  }

  private void drop(EdgeScan.Result scan, long rows) {
    droppedEdges += rows;
    ledger.dropped(scan.table().spec().type(), scan.table().source(), rows);
  }

  private void declareNodes(Run run, Numbering numbering) {
    Map<String, List<Piece>> idMaps = IdMapStage.run(run, numbering);
    for (String type : numbering.types().keySet()) {
      Numbering.Nodes nodes = numbering.nodes(type);
      if (nodes.undeclared() > 0 && graph.declares(type)) {
        run.note(
            "added %d ids that are not in %s"
                .formatted(nodes.undeclared(), graph.declarationOf(type)));
      }
      run.writer().nodeType(type, nodes.count(), idMaps.getOrDefault(type, List.of()));
    }
  }
}
