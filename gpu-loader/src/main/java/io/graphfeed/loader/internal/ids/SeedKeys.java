package io.graphfeed.loader.internal.ids;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.graphfeed.dataset.GraphDataset;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The columns that name a seed in a table of predictions: its nodes' original keys and its time.
 */
public final class SeedKeys implements Serializable {
  private static final long serialVersionUID = 1;

  /** The values of a timestamp count microseconds since 1970. */
  public enum Kind {
    INTEGER,
    TEXT,
    TIMESTAMP
  }

  public record KeyColumn(String name, Kind kind) implements Serializable {}

  private final List<NodeKey> ends;
  private final boolean timed;
  private final @Nullable TimeUnit unit;
  private final List<KeyColumn> columns = new ArrayList<>();

  /** {@code nodeTypes} has a seed node's type, or those of a seed edge's two ends. */
  public SeedKeys(GraphDataset dataset, OriginalIds ids, List<String> nodeTypes, boolean timed) {
    this.ends = nodeTypes.stream().map(type -> NodeKey.of(dataset, ids, type)).toList();
    this.timed = timed;
    this.unit = dataset.timeUnit().orElse(null);
    for (int end = 0; end < ends.size(); end++) {
      String prefix = ends.size() == 1 ? "" : end == 0 ? "src_" : "dst_";
      NodeKey key = ends.get(end);
      for (int c = 0; c < key.names().size(); c++) {
        Kind kind = key.integers().get(c) ? Kind.INTEGER : Kind.TEXT;
        columns.add(new KeyColumn(prefix + key.names().get(c), kind));
      }
    }
    if (timed) {
      addTime("time", unit == null ? Kind.INTEGER : Kind.TIMESTAMP);
    }
    // Spark has no timestamp that is so fine.
    if (timed && unit == NANOSECONDS) {
      addTime("time_ns", Kind.INTEGER);
    }
  }

  private void addTime(String name, Kind kind) {
    if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
      addTime("seed_" + name, kind);
    } else {
      columns.add(new KeyColumn(name, kind));
    }
  }

  public List<KeyColumn> columns() {
    return List.copyOf(columns);
  }

  /**
   * For each seed, a Long or a String for each column.
   *
   * @param rows for each end, the seeds' rows within its type
   * @param times in the dataset's unit; not read unless the seeds are timed
   */
  public List<List<Object>> of(OriginalIds ids, long[][] rows, long[] times) {
    List<List<Object>> seeds = new ArrayList<>();
    for (int seed = 0; seed < rows[0].length; seed++) {
      seeds.add(new ArrayList<>(columns.size()));
    }
    for (int end = 0; end < ends.size(); end++) {
      NodeKey key = ends.get(end);
      List<Object> found = ids.ofNodes(rows[end], key.offset()).values();
      for (int seed = 0; seed < seeds.size(); seed++) {
        seeds.get(seed).addAll(key.valuesOf(found.get(seed)));
      }
    }
    for (int seed = 0; timed && seed < seeds.size(); seed++) {
      seeds.get(seed).addAll(valuesOf(times[seed]));
    }
    return seeds;
  }

  private List<Long> valuesOf(long time) {
    if (unit == NANOSECONDS) {
      return List.of(Math.floorDiv(time, 1000), time);
    }
    if (unit == null) {
      return List.of(time);
    }
    long micros = MICROSECONDS.convert(time, unit);
    require(
        unit.convert(micros, MICROSECONDS) == time,
        "the seeds' time %d is too far from 1970 for a timestamp",
        time);
    return List.of(micros);
  }
}
