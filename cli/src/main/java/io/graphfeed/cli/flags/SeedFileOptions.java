package io.graphfeed.cli.flags;

import static io.graphfeed.loader.internal.options.model.ValueType.TEXT;

import io.graphfeed.cli.output.Output;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.remote.JavaVersion;
import io.graphfeed.dataset.internal.remote.Locations;
import io.graphfeed.loader.Seeds;
import io.graphfeed.loader.internal.graph.TypeChoice;
import io.graphfeed.loader.internal.ids.IdMap;
import io.graphfeed.loader.internal.ids.SparkJars;
import io.graphfeed.loader.internal.options.SeedSourceOptions;
import io.graphfeed.loader.internal.options.model.Option;
import io.graphfeed.loader.internal.options.model.OptionValues;
import io.graphfeed.preprocess.internal.read.csv.IdFile;
import io.graphfeed.preprocess.internal.read.text.TextOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The options that take seeds from text files of original ids. {@code conf} is Hadoop's. */
public record SeedFileOptions(OptionValues given, Map<String, String> conf) {
  private static final int EITHER_WIDTH = 0;

  private static final Option<List<String>> FILES =
      Option.of(
              "seeds",
              "FILE",
              TEXT.repeated(),
              "Take the seeds from a text file with a node's original id, or an edge's two, on"
                  + " each line. Default: a task's seeds.")
          .byDefault(List.of());
  private static final Option<List<String>> TYPES =
      Option.of(
              "seed-type",
              "TYPE",
              TEXT.repeated(),
              "Name that file's node or edge type. Repeat both flags for seeds of several"
                  + " types. Default: the only type.")
          .byDefault(List.of());
  private static final Option<List<String>> COLUMNS =
      Option.of(
              "seed-columns",
              "COL",
              TEXT.commaSeparated(),
              "Read the ids from these one or two columns, by name or position from 0. Default: all.")
          .byDefault(List.of());

  public static final List<Option<?>> ALL = List.of(FILES, TYPES, COLUMNS);

  static void check(OptionValues given) {
    given.conflicts(SeedSourceOptions.LAYERWISE, FILES);
    given.conflicts(
        FILES, SeedSourceOptions.TASK, SeedSourceOptions.SPLIT, SeedSourceOptions.ALL_NODES);
    given.conflicts(FILES, SeedSourceOptions.ALL_OF);
    given.enables(FILES, TYPES, COLUMNS);
    TextFileOptions.ALL.forEach(option -> given.enables(FILES, option));
  }

  public static boolean anyIsRemote(OptionValues given) {
    return given.get(FILES).stream().anyMatch(SeedFileOptions::isRemote);
  }

  private static boolean isRemote(String path) {
    return !path.isEmpty() && !path.startsWith("file:") && Locations.localPath(path).isEmpty();
  }

  /** Null if no file is named. */
  @Nullable Seeds read(GraphDataset data, Consumer<String> log) {
    if (!given.has(FILES)) {
      return null;
    }
    SparkJars.require("a file of seeds");
    List<String> files = given.get(FILES);
    List<String> types = given.get(TYPES);
    given.require(
        types.size() == files.size() || (types.isEmpty() && files.size() == 1),
        "each %s needs a %s of its own",
        FILES,
        TYPES);
    given.require(
        given.get(COLUMNS).size() <= 2, "%s names one column for nodes, or two for edges", COLUMNS);
    return IntStream.range(0, files.size())
        .mapToObj(i -> read(files.get(i), types.isEmpty() ? null : types.get(i), data, log))
        .reduce(Seeds::and)
        .orElseThrow();
  }

  private Seeds read(String path, @Nullable String type, GraphDataset data, Consumer<String> log) {
    int width = type == null ? EITHER_WIDTH : widthOf(type, data);
    IdFile file = open(path, width);
    boolean edges = file.width() == 2;
    List<String> known = TypeChoice.all(data, edges);
    given.require(type != null || known.size() == 1, "%s needs %s, one of %s", path, TYPES, known);
    String named = TypeChoice.choose(data, edges, type);
    refuseHeaderOfIds(path, file.guessedHeader(), TypeChoice.ends(data, edges, named), data);
    List<String> sources = new ArrayList<>();
    List<String> destinations = new ArrayList<>();
    file.forEach(
        ids -> {
          sources.add(ids[0]);
          if (edges) {
            destinations.add(ids[1]);
          }
        });
    log.accept(
        Output.format(
            "seeds: %,d %s from %s%s",
            sources.size(), edges ? "edges" : "nodes", path, file.headerNote()));
    Seeds seeds = edges ? Seeds.edgesById(sources, destinations) : Seeds.nodesById(sources);
    return seeds.type(named);
  }

  private IdFile open(String path, int width) {
    TextOptions options = TextFileOptions.table(given, path).textOptions();
    List<String> columns = given.get(COLUMNS);
    if (!isRemote(path)) {
      return new IdFile(IdFile.localSettings(), path, options, columns, width);
    }
    JavaVersion.checkRunsHadoop();
    return new IdFile(IdFile.remoteSettings(conf), path, options, columns, width);
  }

  // A text id above integer ids looks like a header, and that seed would be lost.
  private static void refuseHeaderOfIds(
      String path, List<String> header, List<String> nodeTypes, GraphDataset data) {
    IntPredicate isNode =
        end ->
            new IdMap(data, nodeTypes.get(end)).rowsOf(new String[] {header.get(end)})[0]
                != IdMap.UNKNOWN;
    if (!header.isEmpty() && IntStream.range(0, header.size()).allMatch(isNode)) {
      throw new GraphFeedException(
          "%s: the line %s could be a header or a seed; say --header or --no-header"
              .formatted(path, header));
    }
  }

  private int widthOf(String type, GraphDataset data) {
    boolean edges = type.contains(":");
    TypeChoice.choose(data, edges, type);
    int width = edges ? 2 : 1;
    List<String> columns = given.get(COLUMNS);
    given.require(
        columns.isEmpty() || columns.size() == width,
        "%s %s needs %d of %s, not %d",
        TYPES,
        type,
        width,
        COLUMNS,
        columns.size());
    return width;
  }
}
