package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.attributes.AttributeReader;
import io.graphfeed.preprocess.internal.attributes.RowFlags;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.attributes.TableAttributes;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.write.TaskWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes the default task of a job that has a split but no task, whose seeds are all nodes. */
public final class AllNodesTask {
  private static final String NAME = "nodes";

  /** Some of a type's nodes: these ids, or else the rows from first to end. */
  private record NodeRange(String type, @Nullable NumberedIds ids, long first, long end)
      implements Serializable {}

  private AllNodesTask() {}

  public static void write(
      JobContext run, SplitRule.Ratio split, RowRules rules, Numbering numbering, DType ids) {
    TaskSpec task = new TaskSpec(NAME, "", null, split, false, false, null);
    AttributeSpec spec = new AttributeSpec(List.of(), false, null, List.of(task));
    Workspace workspace = run.workspace();
    Map<String, Long> counts = new TreeMap<>(TypePattern.ORDER);
    List<NodeRange> ranges = new ArrayList<>();
    for (String type : numbering.types().keySet()) {
      Numbering.Nodes nodes = numbering.nodes(type);
      counts.put(type, nodes.count());
      nodes.live().forEach(own -> ranges.add(new NodeRange(type, own, 0, 0)));
      long counted = rules.countOf(type) == RowRules.NOT_COUNTED ? 0 : nodes.count();
      for (long row = 0; row < counted; row += workspace.taskIds()) {
        ranges.add(new NodeRange(type, null, row, Math.min(counted, row + workspace.taskIds())));
      }
    }
    List<SeedRows.Part> parts =
        run.map(ranges, own -> seeds(own, split, rules).store(workspace, NAME, own.type));
    TableAttributes table = new TableAttributes(spec, ValueShapes.none(spec), counts);
    TaskWriter.run(run, List.of(table), parts, false, ids, BaseDataset.NONE);
  }

  private static SeedRows seeds(NodeRange range, SplitRule.Ratio split, RowRules rules) {
    IdList ids = range.ids == null ? null : range.ids.ids().load();
    LongList rows = range.ids == null ? new LongList() : range.ids.rows();
    LongStream.range(range.first, range.end).forEach(rows::add);
    LongList flags = new LongList(rows.size());
    Id id = new Id();
    for (int i = 0; i < rows.size(); i++) {
      if (ids == null) {
        id.setNumber(rows.get(i));
      } else {
        ids.get(i, id);
      }
      flags.add(RowFlags.withSplit(0, 0, split.of(AttributeReader.hashOf(id, rules))));
    }
    return new SeedRows(List.of(rows), new ValueColumn(), new LongList(), flags);
  }
}
