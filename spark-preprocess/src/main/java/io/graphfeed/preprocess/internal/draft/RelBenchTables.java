package io.graphfeed.preprocess.internal.draft;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.open.TableSources;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import io.graphfeed.preprocess.internal.yaml.YamlFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Reads a RelBench dataset's manifest, whose tables lie beside it as {@code db/NAME.parquet}. */
final class RelBenchTables {
  private RelBenchTables() {}

  static void addTo(Draft draft, SparkSession spark, String location) {
    YamlFile file = YamlFile.read(spark.sessionState().newHadoopConf(), location);
    YamlNode root = file.root().withNullAsAbsent();
    if (!root.isMapping() || !root.get("tables").isMapping()) {
      throw root.error("expected the manifest of a RelBench dataset, which lists its 'tables'");
    }
    root.ifPresent("manifest_version", version -> version.integer(1, 1));
    root.ifPresent("name", name -> draft.name = name.text());
    draft.guessesTimes = false;
    if (root.get("val_timestamp").isPresent() || root.get("test_timestamp").isPresent()) {
      draft.split = List.of(time(root.get("val_timestamp")), time(root.get("test_timestamp")));
    }
    Map<String, DraftTable> tables = new HashMap<>();
    Map<String, YamlNode> entries = root.get("tables").entries();
    entries.forEach(
        (name, entry) -> {
          Path parquet = new Path(file.folder(), new Path(null, null, "./db/" + name + ".parquet"));
          String path = new InputFiles.File(parquet.toString(), 0).name();
          TableSource source =
              TableSources.at(spark, path, FileFormat.PARQUET, TextOptions.DEFAULTS);
          DraftTable table = draft.add(name, source, source.columns(List.of()));
          table.location.put("path", draft.path(path));
          tables.put(name, table);
        });
    entries.forEach((name, entry) -> declare(requireNonNull(tables.get(name)), entry, tables));
  }

  private static void declare(DraftTable table, YamlNode entry, Map<String, DraftTable> tables) {
    entry.ifPresent(
        "pkey",
        key -> {
          table.key = column(table, key.text(), key);
          table.whyKey = "Declared.";
        });
    entry.ifPresent(
        "time_col",
        time -> {
          table.time = column(table, time.text(), time);
          table.whyTime = "Declared.";
        });
    Map<String, YamlNode> keys =
        entry.get("fkeys").isPresent() ? entry.get("fkeys").entries() : Map.of();
    keys.forEach(
        (column, name) -> {
          DraftTable parent = tables.get(name.text());
          if (parent == null) {
            throw name.error(
                "there is no table "
                    + Rows.quote(name.text())
                    + Typos.nearest(name.text(), tables.keySet()));
          }
          table.declared.put(column(table, column, name), parent);
        });
  }

  private static List<String> column(DraftTable table, String name, YamlNode place) {
    if (!table.names().contains(name)) {
      throw place.error(
          "%s has no column %s of single values%s"
              .formatted(table.type, Rows.quote(name), Typos.nearest(name, table.names())));
    }
    return List.of(name);
  }

  private static String time(YamlNode value) {
    if (!Moment.parse(value.text(), new Moment())) {
      throw value.expected("a date, such as 2005-01-01");
    }
    return value.text();
  }
}
