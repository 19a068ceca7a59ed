package io.graphfeed.loader.spark.internal.table;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.spark.internal.table.column.TableContent;
import io.graphfeed.loader.spark.internal.table.content.BatchesTable;
import io.graphfeed.loader.spark.internal.table.content.EdgesTable;
import io.graphfeed.loader.spark.internal.table.content.NodesTable;
import io.graphfeed.loader.spark.internal.table.content.SeedsTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.jspecify.annotations.Nullable;

/** Picks the dataset and table from a user's options, and keeps the {@code rest} for that table. */
record TableOptions(String path, @Nullable String run, String table, Map<String, String> rest) {
  private static final List<String> TABLES = List.of("nodes", "edges", "seeds", "batches");

  static TableOptions of(Map<String, String> ofTable, Map<String, String> ofQuery) {
    Map<String, String> rest = new TreeMap<>(Comparator.comparing(Option::nameOf));
    rest.putAll(withoutProperties(ofTable));
    rest.putAll(withoutProperties(ofQuery));
    // Hive's metastore adds it to every table.
    rest.remove("serialization.format");
    require(
        !rest.containsKey("paths"), "a graphfeed table has one path, not %s", rest.get("paths"));
    String path = rest.remove("path");
    String table = rest.remove("table");
    if (path == null) {
      throw new InvalidOptionException(
          "give the dataset's path, to load() or as the option 'path'");
    }
    if (table == null || !TABLES.contains(table)) {
      throw new InvalidOptionException(
          "set the option 'table' to nodes, edges, seeds or batches"
              + (table == null ? "" : ", not '" + table + "'" + Typos.nearest(table, TABLES)));
    }
    // The catalog spells a local path as Hadoop does, in which '%' and '#' are ordinary.
    String location = path.startsWith("file:/") ? new Path(path).toUri().getPath() : path;
    return new TableOptions(location, rest.remove("run"), table, rest);
  }

  /** Spark 4's catalog passes all of a table's properties, and marks those that are options. */
  private static Map<String, String> withoutProperties(Map<String, String> all) {
    String mark = TableCatalog.OPTION_PREFIX;
    if (all.keySet().stream().noneMatch(key -> key.startsWith(mark))) {
      return all;
    }
    Map<String, String> options = new HashMap<>();
    all.forEach(
        (key, value) -> {
          if (key.startsWith(mark)) {
            options.put(key.substring(mark.length()), value);
          } else if (key.equals("path")) {
            options.put(key, value);
          }
        });
    return options;
  }

  /** {@code slots} is the number of tasks that the cluster runs at once. */
  TableContent<?> content(GraphDataset data, int slots) {
    return switch (table) {
      case "nodes" -> NodesTable.of(rest, data);
      case "edges" -> EdgesTable.of(rest, data);
      case "seeds" -> SeedsTable.of(rest, data);
      default -> BatchesTable.of(rest, data, slots);
    };
  }
}
