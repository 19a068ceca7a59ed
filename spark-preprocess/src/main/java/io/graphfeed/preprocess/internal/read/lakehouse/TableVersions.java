package io.graphfeed.preprocess.internal.read.lakehouse;

import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import scala.runtime.AbstractPartialFunction;

/** Makes all of a job's DataFrames read one version of each table that they share. */
public final class TableVersions {
  private final Map<Object, Integer> uses = new HashMap<>();
  private final Map<Object, Object> versions = new HashMap<>();

  /** Lists are told apart by their sources, so equal sources must stay equal. */
  private final Map<TableSource, TableSource> pinned = new HashMap<>();

  public TableVersions(
      List<NodeTableSpec> nodes, List<EdgeTableSpec> edges, List<TaskTableSpec> tasks) {
    Stream.concat(
            nodes.stream().flatMap(table -> sources(table.source(), table.lists())),
            edges.stream().flatMap(table -> sources(table.source(), table.lists())))
        .forEach(this::count);
    tasks.forEach(table -> count(table.source()));
    // An edge table is read again for its negatives.
    TaskTableSpec.ofEdges(edges).forEach(table -> count(table.source()));
  }

  private static Stream<TableSource> sources(TableSource own, List<SplitList> lists) {
    return Stream.concat(Stream.of(own), lists.stream().map(SplitList::source));
  }

  private void count(TableSource source) {
    if (source instanceof NotatedSource notated) {
      count(notated.table());
    } else if (source instanceof FrameSource given) {
      replaceLeaves(
          given.frame().queryExecution().analyzed(),
          leaf -> {
            VersionedTable.of(leaf)
                .ifPresent(table -> uses.merge(table.identity(), 1, Integer::sum));
            return leaf;
          });
    }
  }

  public NodeTableSpec pin(NodeTableSpec table) {
    return new NodeTableSpec(
        table.type(),
        pin(table.source()),
        table.id(),
        table.attributes(),
        pin(table.lists()),
        table.missingNodes(),
        table.keys());
  }

  public EdgeTableSpec pin(EdgeTableSpec table) {
    return new EdgeTableSpec(pin(table.source()), table.spec(), pin(table.lists()));
  }

  public TaskTableSpec pin(TaskTableSpec table) {
    return table.withSource(pin(table.source()));
  }

  private List<SplitList> pin(List<SplitList> lists) {
    return lists.stream()
        .map(list -> new SplitList(list.task(), list.split(), pin(list.source()), list.id()))
        .toList();
  }

  private TableSource pin(TableSource source) {
    if (source instanceof NotatedSource notated) {
      return new NotatedSource(pin(notated.table()), notated.notation(), notated.isList());
    }
    return source instanceof FrameSource given && !uses.isEmpty()
        ? pinned.computeIfAbsent(
            source, unused -> new FrameSource(pin(given.frame()), given.name()))
        : source;
  }

  private Dataset<Row> pin(Dataset<Row> frame) {
    LogicalPlan given = frame.queryExecution().analyzed();
    LogicalPlan plan =
        replaceLeaves(
            given,
            leaf ->
                VersionedTable.of(leaf)
                    .filter(table -> uses.getOrDefault(table.identity(), 0) > 1)
                    .map(table -> table.at().version(versionOf(table)))
                    .orElse(leaf));
    // Another plan would not find the rows that the user has cached, which are a version too.
    if (plan == given
        || frame.queryExecution().withCachedData().exists(InMemoryRelation.class::isInstance)) {
      return frame;
    }
    // The method is in another class from Spark 4.0.
    return ((Dataset<?>) VersionedTable.require(frame, "ofRows", frame.sparkSession(), plan))
        .toDF();
  }

  private Object versionOf(VersionedTable table) {
    return versions.computeIfAbsent(table.identity(), unused -> table.latest().get());
  }

  private static LogicalPlan replaceLeaves(LogicalPlan plan, UnaryOperator<LogicalPlan> change) {
    return plan.transformUpWithSubqueries(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node instanceof LeafNode;
          }

          @Override
          public LogicalPlan apply(LogicalPlan leaf) {
            return change.apply(leaf);
          }
        });
  }
}
