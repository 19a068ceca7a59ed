package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Earlier;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.attributes.AttributeReader;
import io.graphfeed.preprocess.internal.attributes.Features;
import io.graphfeed.preprocess.internal.attributes.Marks;
import io.graphfeed.preprocess.internal.attributes.Seeds;
import io.graphfeed.preprocess.internal.attributes.Shapes;
import io.graphfeed.preprocess.internal.attributes.TaskStage;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.NumberedIds;
import io.graphfeed.preprocess.internal.ids.Numbering;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import io.graphfeed.preprocess.internal.values.ValueColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;

/** The task of a job that has a split but no task: all nodes, whether a table has them or not. */
public final class EveryNode {
  private static final String NAME = "nodes";

  private EveryNode() {}

  public static void write(
      Run run, SplitRule.Ratio split, RowRules rules, Numbering numbering, DType ids) {
    TaskSpec task = new TaskSpec(NAME, "", null, split, false, false);
    AttributeSpec spec = new AttributeSpec(List.of(), false, null, List.of(task));
    Workspace workspace = run.workspace();
    Map<String, Long> counts = new TreeMap<>(TypePattern.ORDER);
    List<Seeds.Part> parts = new ArrayList<>();
    numbering
        .types()
        .forEach(
            (type, nodes) -> {
              counts.put(type, nodes.count());
              JavaRDD<Seeds> seeds =
                  rules.countOf(type) == RowRules.NOT_COUNTED
                      ? run.taskPer(nodes.live()).map(own -> listed(own, split, rules))
                      : counted(run, nodes.count(), split, rules);
              parts.addAll(Boxed.collect(seeds.map(own -> own.store(workspace, NAME, type))));
            });
    Features.Table table = new Features.Table(spec, Shapes.none(spec), counts);
    TaskStage.run(run, List.of(table), parts, false, ids, Earlier.NONE);
  }

  private static Seeds listed(NumberedIds nodes, SplitRule.Ratio split, RowRules rules) {
    IdList ids = nodes.ids().load();
    Id view = new Id();
    return seeds(nodes.rows(), i -> ids.get(i, view), split, rules);
  }

  private static JavaRDD<Seeds> counted(
      Run run, long count, SplitRule.Ratio split, RowRules rules) {
    int step = run.workspace().taskIds();
    return run.taskPer(
            LongStream.iterate(0, row -> row < count, row -> row + step).boxed().toList())
        .map(
            first -> {
              Longs rows = new Longs();
              LongStream.range(first, Math.min(count, first + step)).forEach(rows::add);
              Id view = new Id();
              IntFunction<Id> idAt =
                  i -> {
                    view.setNumber(first + i);
                    return view;
                  };
              return seeds(rows, idAt, split, rules);
            });
  }

  private static Seeds seeds(
      Longs rows, IntFunction<Id> idAt, SplitRule.Ratio split, RowRules rules) {
    Longs marks = new Longs(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      marks.add(Marks.withSplit(0, 0, split.of(AttributeReader.hashOf(idAt.apply(i), rules))));
    }
    return new Seeds(List.of(rows), new ValueColumn(), new Longs(), marks);
  }
}
