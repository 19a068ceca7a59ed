package io.graphfeed.preprocess.internal.tasks;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.DType;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.SeedRows;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.engine.DataFrames;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.category.CategoryTokens;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.spec.Aggregate;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import io.graphfeed.preprocess.internal.spec.WindowSpec;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;

/**
 * Turns events into labelled seeds. Each node's events arrive in order of step and value, after the
 * time from which the node exists. So one pass holds one sum, and adds in the same order every
 * time.
 */
final class WindowSeeds {
  private static final long NEVER = Long.MAX_VALUE;
  private static final long FEW_STEPS = 20;
  private static final String SCHEMA = "node long, step long, value double, born long";

  private final TaskSpec task;
  private final WindowSpec window;
  private final WindowTimes times;
  private final SeedBuffer out;
  private long node;
  private long born;
  private long count;
  private double total;

  private WindowSeeds(TaskSpec task, WindowSpec window, WindowTimes times, SeedBuffer out) {
    this.task = task;
    this.window = window;
    this.times = times;
    this.out = out;
  }

  static List<SeedRows.Part> make(
      JobContext run,
      TaskTableSpec table,
      WindowTimes times,
      List<RowResolver.Result> events,
      Numbering.Nodes nodes,
      Optional<Dataset<Row>> nodeTimes) {
    WindowSpec window = requireNonNull(table.window());
    List<SpillFile<SeedRows>> blocks = events.stream().map(RowResolver.Result::seeds).toList();
    Dataset<Row> rows = Frames.of(run, SCHEMA, blocks, block -> events(block.load(), times));
    if (!window.activeOnly() && (window.since() == null || window.until() == null)) {
      checkCovered(table, times.steps(), rows);
    }
    long size = events.stream().mapToLong(RowResolver.Result::size).sum() + nodes.count();
    if (nodeTimes.isPresent()) {
      rows = rows.union(existence(nodeTimes.get(), "node", "born"));
    }
    if (!window.activeOnly()) {
      Dataset<Row> vanished = Frames.of(run, "node long", nodes.vanished(), WindowSeeds::nodes);
      rows =
          rows.union(
                  existence(
                      run.spark().range(nodes.count()).toDF(), "id", EntityTimes.ALWAYS + "L"))
              .union(existence(vanished, "node", NEVER + "L"));
      size += nodes.count() * times.steps();
    }
    Dataset<Row> sorted =
        rows.repartitionByRange(Frames.partitions(run, size), functions.col("node"))
            .sortWithinPartitions("node", "step", "value");
    Workspace workspace = run.workspace();
    TaskSpec task = table.task();
    String type = table.type();
    return DataFrames.read(
            sorted,
            (part, own) ->
                new WindowSeeds(task, window, times, new SeedBuffer(workspace, task.name(), type))
                    .read(own))
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** One stray date stretches the table's period, and every node would look idle all through it. */
  private static void checkCovered(TaskTableSpec table, long steps, Dataset<Row> events) {
    long used = steps < FEW_STEPS ? steps : events.select("step").distinct().count();
    require(
        4 * used >= steps,
        "only %d of the %d windows of task '%s' have a row of %s, which may have a stray date;"
            + " state the period that the table covers with since and until",
        used,
        steps,
        table.task().name(),
        table.source().name());
  }

  private static Dataset<Row> existence(Dataset<Row> nodes, String node, String born) {
    return nodes.selectExpr(node, WindowTimes.NO_STEP + "L", "0D", born);
  }

  private static Stream<Row> nodes(NumberedIds ids) {
    LongList rows = ids.rows();
    return IntStream.range(0, rows.size()).mapToObj(i -> RowFactory.create(rows.get(i)));
  }

  private static Stream<Row> events(SeedRows events, WindowTimes times) {
    ValueColumn values = events.labels();
    return IntStream.range(0, values.size())
        .filter(row -> times.stepOf(events.times().get(row)) != WindowTimes.NO_STEP)
        .mapToObj(
            row ->
                RowFactory.create(
                    events.ends().get(0).get(row),
                    times.stepOf(events.times().get(row)),
                    // Adding zero turns -0.0, which ties with 0.0 in the sort, into it.
                    Double.longBitsToDouble(
                            ElementBytes.bits(DType.INT64, values.bytes(), values.start(row)))
                        + 0.0,
                    0L));
  }

  private List<SeedRows.Part> read(Iterator<InternalRow> rows) {
    long steps = times.steps();
    for (InternalRow row = Frames.next(rows); row != null; ) {
      node = row.getLong(0);
      born = EntityTimes.ALWAYS;
      for (; row != null && isAt(row, WindowTimes.NO_STEP); row = Frames.next(rows)) {
        born = Math.max(born, row.getLong(3));
      }
      for (long step = 0; step < steps; step++) {
        if (window.activeOnly()) {
          if (row == null || row.getLong(0) != node) {
            break;
          }
          step = row.getLong(1);
        }
        count = 0;
        total = 0;
        for (; row != null && isAt(row, step); row = Frames.next(rows)) {
          add(row.getDouble(2));
        }
        label(step);
      }
    }
    return out.finish();
  }

  private boolean isAt(InternalRow row, long step) {
    return row.getLong(0) == node && row.getLong(1) == step;
  }

  private void add(double value) {
    if (Double.isNaN(value)) {
      return;
    }
    total =
        switch (window.label().kind()) {
          case COUNT, SUM, MEAN -> total + value;
          case ANY -> value != 0 ? 1 : total;
          case MIN -> count == 0 ? value : Math.min(total, value);
          case MAX -> count == 0 ? value : Math.max(total, value);
        };
    count++;
  }

  private void label(long step) {
    Aggregate label = window.label();
    double result =
        switch (label.kind()) {
          case COUNT, SUM, ANY -> total;
          case MEAN -> total / count;
          case MIN, MAX -> count == 0 ? Double.NaN : total;
        };
    long time = times.timeOf(step);
    if (time < born || Double.isNaN(result)) {
      return;
    }
    if (label.resultTest() != null) {
      result = label.resultTest().holds(result) ? 1 : 0;
    }
    put(result);
    out.add(node, 0, time, times.splitOf(step));
  }

  /** As the task's codec would have read it from a table. */
  private void put(double label) {
    boolean isClass = task.target().equals("classification");
    if (isClass ? label != (double) (long) label : Float.isInfinite((float) label)) {
      throw new BadInputException(
          "task '" + task.name() + "'",
          isClass
              ? "a window's label is not a whole number, so it is no class; compare it with a number, or use regression"
              : "a window's label is too large for a float32");
    }
    if (isClass) {
      byte[] name = Long.toString((long) label).getBytes(UTF_8);
      CategoryTokens.put(name, 0, name.length, out.labels());
    } else {
      ElementBytes.putReal(DType.FLOAT32, label, out.labels());
    }
    out.labels().endRow();
  }
}
