package io.graphfeed.preprocess.internal.tasks;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.TimeRange;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.base.InputLedger;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs a {@link RowResolver} on each block of a task's table, and reports its bad rows. */
record TableResolver(
    JobContext run,
    RowRules rules,
    EntityTimes nodeTimes,
    UnaryOperator<String> declarationOfType,
    InputLedger ledger) {
  /** Whether the table's seeds have times, which may be their nodes'. */
  boolean givesTimes(TaskTableSpec table) {
    return table.time() != null || (!table.onEdges() && nodeTimes.of(table.type()).isPresent());
  }

  List<RowResolver.Result> resolve(TaskScan.Result scan, @Nullable TimeUnit unit) {
    TaskTableSpec table = scan.table();
    require(
        givesTimes(table) || !table.task().isSplitByTime(),
        "task '%s' is split by time, so its table%s needs a time column",
        table.task().name(),
        table.onEdges() ? "" : ", or a node table of '" + table.type() + "',");
    List<String> columns = new ArrayList<>(table.ends());
    if (table.task().negatives() != null) {
      columns.add(table.task().negatives().column());
    }
    BaseDataset base = nodeTimes.base();
    TimeRange stored = base.nodeTimes(table.type()).isPresent() ? base.timeRange() : null;
    RowResolver.Rules own =
        new RowResolver.Rules(
            table.task(),
            columns,
            table.endTypes(),
            table.endTypes().stream()
                .map(
                    type ->
                        Optional.of(declarationOfType.apply(type))
                            .filter(t -> !t.isEmpty())
                            .orElse("the edges of '" + type + "'"))
                .toList(),
            table.time() == null && givesTimes(table),
            table.window() != null,
            stored == null ? Long.MAX_VALUE : stored.latest(),
            rules,
            unit,
            run.rejectsBadRows() && table.from() == null);
    Workspace workspace = run.workspace();
    List<RowResolver.Result> results =
        run.map(inputs(scan), input -> RowResolver.resolve(input, own, workspace));
    report(scan, results);
    return results;
  }

  private List<RowResolver.Input> inputs(TaskScan.Result scan) {
    TaskTableSpec table = scan.table();
    List<RowResolver.Input> inputs = new ArrayList<>();
    for (TaskScan.Block block : scan.blocks()) {
      List<NumberedIds> ids = block.ids().stream().map(nodeTimes.numbering()::of).toList();
      inputs.add(new RowResolver.Input(block, ids, new HashMap<>()));
    }
    boolean checksTimes = givesTimes(table) && table.window() == null;
    for (int at = 0; checksTimes && at < table.ends().size(); at++) {
      int end = at;
      List<NumberedIds> ids = inputs.stream().map(input -> input.ids().get(end)).toList();
      nodeTimes
          .of(table.endTypes().get(end))
          .map(times -> nodeTimes.lookUp(times, ids))
          .orElse(Map.of())
          .forEach((block, born) -> inputs.get(block).born().put(end, born));
    }
    return inputs;
  }

  private void report(TaskScan.Result scan, List<RowResolver.Result> results) {
    TaskTableSpec table = scan.table();
    Map<String, RowResolver.Fault> faults = new TreeMap<>();
    for (RowResolver.Result result : results) {
      run.rejects().addAll(result.rejects());
      result.faults().forEach((what, own) -> faults.merge(what, own, RowResolver.Fault::plus));
    }
    List<String> problems = new ArrayList<>();
    faults.forEach(
        (what, own) ->
            problems.add(
                "%d %s %s, such as %s"
                    .formatted(
                        own.rows(),
                        own.rows() == 1 ? "row" : "rows",
                        what,
                        String.join(", ", own.examples()))));
    String task = "task '" + table.task().name() + "'";
    if (!problems.isEmpty() && table.missingNodes() != MissingNodes.DROP) {
      throw new BadInputException(
          table.source().name(),
          "%s has %s; 'missing_nodes: drop' leaves such rows out"
              .formatted(task, String.join("; and ", problems)));
    }
    if (scan.empty() > 0) {
      problems.add(scan.empty() + " rows with no id");
    }
    long late = results.stream().mapToLong(RowResolver.Result::late).sum();
    if (late > 0) {
      problems.add(late + " rows of nodes that came after the graph's end");
    }
    problems.forEach(problem -> run.note("left out of " + task + ": " + problem));
    long dropped = faults.values().stream().mapToLong(RowResolver.Fault::rows).sum();
    // The rows of a node or edge table are counted there.
    if (!table.isEdgeTable() && table.from() == null) {
      ledger.dropped(
          new TypePattern(List.of(task), List.of()),
          table.source(),
          dropped + (table.window() == null ? scan.empty() : 0));
    }
  }
}
