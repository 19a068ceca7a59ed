package io.graphfeed.preprocess.internal.spec;

import io.graphfeed.dataset.internal.time.TimeScale;
import io.graphfeed.dataset.internal.util.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * The options of a job, as the manifest's {@code job} records them. People read most of it, and
 * later runs the parts that have methods.
 */
public record JobRecord(Map<String, Object> entries) {
  private static final String SEED = "seed";
  private static final String SPLITS = "splits";

  /** The paths of tables may hold credentials, as may the record of an earlier release. */
  public JobRecord {
    entries = withoutSecrets(entries);
  }

  private static Map<String, Object> withoutSecrets(Map<?, ?> map) {
    Map<String, Object> clean = new LinkedHashMap<>();
    map.forEach((key, value) -> clean.put(String.valueOf(key), valueWithoutSecrets(value)));
    return clean;
  }

  private static Object valueWithoutSecrets(Object value) {
    if (value instanceof Map<?, ?> map) {
      return withoutSecrets(map);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(JobRecord::valueWithoutSecrets).toList();
    }
    return value instanceof String text ? Secrets.hide(text) : value;
  }

  public static JobRecord of(GraphSpec graph) {
    Map<String, Object> job = new LinkedHashMap<>();
    job.put("nodes", graph.nodes().stream().map(NodeTableSpec::description).toList());
    job.put("edges", graph.edges().stream().map(EdgeTableSpec::description).toList());
    if (!graph.taskTables().isEmpty()) {
      job.put("tasks", graph.taskTables().stream().map(TaskTableSpec::description).toList());
    }
    job.put(SEED, graph.rules().seed());
    TimeUnit unit = graph.rules().timeUnit();
    if (unit != null) {
      job.put("time_unit", TimeScale.name(unit));
    }
    if (graph.rules().cut() != null) {
      job.put("cut_at", graph.rules().cut().text());
    }
    Map<String, Object> splits = new TreeMap<>();
    graph
        .tasks()
        .forEach(t -> splits.putIfAbsent(t.name(), t.split().describe(graph.rules().seed())));
    job.put(SPLITS, splits);
    return new JobRecord(job);
  }

  /** This record, followed by that of a run which wrote the tasks that {@code wrote} accepts. */
  public JobRecord plus(JobRecord addition, Predicate<String> wrote) {
    Map<String, Object> job = new LinkedHashMap<>(entries);
    Map<Object, Object> splits = new LinkedHashMap<>(map(SPLITS));
    addition.map(SPLITS).entrySet().stream()
        .filter(split -> wrote.test(String.valueOf(split.getKey())))
        .forEach(split -> splits.put(split.getKey(), split.getValue()));
    job.put(SPLITS, splits);
    long earlier = entries.keySet().stream().filter(key -> key.startsWith("addition")).count();
    job.put("addition " + (earlier + 1), addition.entries);
    return new JobRecord(job);
  }

  // Before there were several tasks, the one split held its own seed and shares.
  public long seed() {
    return entries.getOrDefault(SEED, map("split").get(SEED)) instanceof Number seed
        ? seed.longValue()
        : 0;
  }

  public Optional<SplitRule.ByTime> timeSplitOf(String task) {
    return SplitRule.ByTime.described(splitOf(task));
  }

  /** As {@link SplitRule#describe}. */
  public String splitOf(String task) {
    if (map(SPLITS).get(task) instanceof String rule) {
      return rule;
    }
    Object shares = map("split").get("shares");
    return shares == null ? "its own sets" : "ratio " + shares + " with seed " + seed();
  }

  private Map<?, ?> map(String key) {
    return entries.get(key) instanceof Map<?, ?> map ? map : Map.of();
  }
}
