package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.Preprocess;
import io.graphfeed.preprocess.Splits;
import io.graphfeed.preprocess.TaskOptions;
import io.graphfeed.preprocess.TaskTableOptions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads one entry of a job file's top-level {@code tasks}. */
final class TaskTableEntry {
  private static final List<String> SOURCES = List.of("path", "table", "sql", "tables", "from");
  private static final List<String> KEYS =
      Stream.of(
              TaskEntry.KEYS,
              List.of("type", "tables", "from", "id", "src", "dst", "time", "missing_nodes"),
              List.of("window", "entities", "eval_times", "since", "until"),
              TableEntry.KEYS,
              NotationKeys.ALL)
          .flatMap(List::stream)
          .toList();
  private static final List<String> SPLIT_TABLE_KEYS =
      Stream.concat(TableEntry.KEYS.stream(), Stream.of("id", "negatives")).toList();

  private enum Entities {
    ALL,
    ACTIVE
  }

  private TaskTableEntry() {}

  static void add(YamlNode entry, TableEntry.Context context, Preprocess job, Runnable check) {
    String source = entry.allowing(KEYS).onlyKey(SOURCES);
    if (source.equals("from")) {
      addFromNodes(entry, new TableEntry(context, entry), job, check);
      return;
    }
    if (!source.equals("tables")) {
      TableEntry table = new TableEntry(context, entry);
      add(
          entry,
          entry,
          table,
          TaskEntry.split(TaskEntry.options(entry, table), entry, table),
          job,
          check);
      return;
    }
    entry.refusing(List.of("split", "window"), "the task has a table for each split");
    YamlNode tables = entry.get("tables");
    if (tables
        .allowing(Stream.of(Split.values()).map(Split::toString).toList())
        .entries()
        .isEmpty()) {
      throw tables.expected("a table for train, validation or test");
    }
    for (Split split : Split.values()) {
      YamlNode own = tables.get(split.toString());
      if (own.isPresent()) {
        TableEntry table = new TableEntry(context, entry);
        TaskOptions task = TaskEntry.options(entry, table).split(Splits.allIn(split));
        if (own.isMapping()) {
          own.allowing(SPLIT_TABLE_KEYS)
              .ifPresent("negatives", v -> task.negatives(table.column(v)));
        }
        add(entry, own, table, task, job, check);
      }
    }
  }

  private static void addFromNodes(
      YamlNode entry, TableEntry table, Preprocess job, Runnable check) {
    entry.refusing(TableEntry.KEYS, "the node table that 'from' names says how it is read");
    entry.refusing(
        List.of("missing_nodes", "src", "dst"),
        "the node table that 'from' names has the references");
    TaskOptions task = TaskEntry.split(TaskEntry.options(entry, table), entry, table);
    entry.blaming(
        () -> {
          job.task(
              task,
              entry.get("type").text(),
              entry.get("from").text(),
              rows -> configure(rows, entry, table));
          check.run();
          return job;
        });
  }

  private static void add(
      YamlNode entry,
      YamlNode location,
      TableEntry table,
      TaskOptions task,
      Preprocess job,
      Runnable check) {
    String type = entry.get("type").text();
    UnaryOperator<TaskTableOptions> options =
        rows -> {
          configure(rows, entry, table);
          return location.isMapping() && location.get("id").isPresent()
              ? rows.id(table.key(location.get("id")))
              : rows;
        };
    table.addTo(
        location,
        file -> job.task(task, type, file, options),
        frame -> job.task(task, type, frame, options),
        check);
  }

  private static TaskTableOptions configure(
      TaskTableOptions rows, YamlNode entry, TableEntry table) {
    entry.ifPresent("id", value -> rows.id(table.key(value)));
    entry.ifPresent("src", value -> rows.src(table.key(value)));
    entry.ifPresent("dst", value -> rows.dst(table.key(value)));
    entry.ifPresent("time", value -> rows.time(table.column(value)));
    NotationKeys.apply(entry, rows::nullIn, rows::timeFormat, rows::thousands);
    if (table.context().missingNodes() == MissingNodes.DROP) {
      rows.missingNodes(MissingNodes.DROP);
    }
    entry.ifPresent(
        "missing_nodes", value -> rows.missingNodes(value.oneOf(MissingNodes.values())));
    entry.ifPresent("window", value -> rows.window(value.text()));
    if (entry.get("entities").isPresent()
        && entry.get("entities").oneOf(Entities.values()) == Entities.ACTIVE) {
      rows.activeOnly();
    }
    entry.ifPresent("eval_times", v -> rows.evalTimes((int) v.integer(1, Integer.MAX_VALUE)));
    entry.ifPresent("since", value -> rows.since(value.text()));
    entry.ifPresent("until", value -> rows.until(value.text()));
    return rows;
  }
}
