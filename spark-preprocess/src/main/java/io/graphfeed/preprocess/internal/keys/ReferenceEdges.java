package io.graphfeed.preprocess.internal.keys;

import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeScan;
import io.graphfeed.preprocess.internal.nodes.NodeScan;
import io.graphfeed.preprocess.internal.nodes.RowKeys;
import io.graphfeed.preprocess.internal.numbering.EndpointIndex;
import io.graphfeed.preprocess.internal.numbering.IdDictionary;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Turns a node table's references into blocks of edges. Their sources are places in the node's own
 * block, so only the destinations have to be looked up.
 */
final class ReferenceEdges {
  /** Stands for the table in messages about one reference. */
  private record Column(TableSource table, String name) implements TableSource {
    @Override
    public Selected select(List<Field> fields) {
      return table.select(fields);
    }
  }

  private ReferenceEdges() {}

  static List<EdgeScan.Result> of(
      JobContext run,
      NodeScan.Result scan,
      List<MatchedReference> references,
      Map<String, IdDictionary> dictionaries) {
    NodeTableSpec table = scan.table();
    Workspace workspace = run.workspace();
    List<EdgeScan.Block> blocks =
        run
            .map(scan.blocks(), block -> edgesOf(block, references, dictionaries, workspace))
            .stream()
            .flatMap(List::stream)
            .toList();
    List<EdgeScan.Result> results = new ArrayList<>();
    for (MatchedReference matched : references) {
      EdgeSpec spec = matched.reference().edges(table);
      TableSource column = new Column(table.source(), matched.placeIn(table.source().name()));
      results.add(
          new EdgeScan.Result(
              new EdgeTableSpec(column, spec, List.of()),
              blocks.stream().filter(block -> block.type().equals(spec.type().name())).toList(),
              ValueShapes.none(spec.attributes()),
              0,
              UnknownIds.NONE));
    }
    return results;
  }

  private static List<EdgeScan.Block> edgesOf(
      NodeScan.Block nodes,
      List<MatchedReference> references,
      Map<String, IdDictionary> dictionaries,
      Workspace workspace) {
    RowKeys keys = RowTimes.keysOf(nodes);
    IdDictionary ofChildren = dictionaries.get(nodes.type());
    long firstSource = ofChildren == null ? 0 : ofChildren.size();
    List<EdgeScan.Block> blocks = new ArrayList<>();
    for (MatchedReference matched : references) {
      RowKeys.Targets targets = matched.in(keys);
      int[] rows =
          IntStream.range(0, nodes.ids().size())
              .filter(row -> targets.indexes().get(row) != RowKeys.Targets.NONE)
              .toArray();
      if (rows.length == 0) {
        continue;
      }
      // An id that only rows after the cut name must not become a node, or be missed.
      int[] placeOf = new int[targets.ids().size()];
      Arrays.stream(rows).forEach(row -> placeOf[(int) targets.indexes().get(row)] = 1);
      int[] named = IntStream.range(0, placeOf.length).filter(i -> placeOf[i] == 1).toArray();
      EndpointIndex parents = new EndpointIndex(dictionaries.get(matched.reference().type()));
      int[] indexes = parents.indexesOf(targets.ids().select(named));
      IntStream.range(0, named.length).forEach(i -> placeOf[named[i]] = indexes[i]);
      EdgeBlock edges =
          new EdgeBlock(0, new LongList(rows.length), new LongList(rows.length), null);
      for (int row : rows) {
        edges.sources().add(firstSource + row);
        edges.destinations().add(placeOf[(int) targets.indexes().get(row)]);
      }
      String type = matched.reference().edgeType(nodes.type());
      blocks.add(
          EdgeScan.Block.store(
              workspace, type, nodes.file(), edges, nodes.ids(), parents.store(workspace)));
    }
    return blocks;
  }
}
