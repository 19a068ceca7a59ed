package io.graphfeed.preprocess.internal.draft;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.blocks.JavaSerialized;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Checks keys against all of their values. Spark sorts those, so the answers are exact and only a
 * few numbers for each key are held in memory.
 */
final class Survey {
  /** The values of {@code child} that should be among those of {@code parent}. */
  record Pair(DraftTable.Columns child, DraftTable.Columns parent) {}

  /**
   * @param rows how many rows have a value
   * @param against how many of those repeat an earlier one, or are not in the parent
   * @param example the least such value
   */
  record Finding(long rows, long against, @Nullable String example) implements Serializable {
    static final Finding NONE = new Finding(0, 0, null);

    Finding plus(Finding other) {
      boolean keeps =
          other.example == null || (example != null && example.compareTo(other.example) < 0);
      return new Finding(
          rows + other.rows, against + other.against, keeps ? example : other.example);
    }

    String such() {
      return example == null ? "" : ", such as " + Rows.quote(example);
    }
  }

  private final JobContext run;
  private final Map<DraftTable.Columns, List<SurveyScanner.Block>> spilled = new HashMap<>();

  Survey(JobContext run) {
    this.run = run;
  }

  /** Gives the table the facts of these columns, and keeps the keys' values for later questions. */
  void read(DraftTable table, List<String> columns, List<List<String>> keys) {
    List<String> names =
        Stream.concat(columns.stream(), keys.stream().flatMap(List::stream)).distinct().toList();
    if (names.isEmpty()) {
      return;
    }
    run.stage("Reading " + YamlText.printable(table.type));
    boolean[] timed = new boolean[names.size()];
    List<Field> fields = new ArrayList<>();
    for (String name : names) {
      boolean isTime = table.values(name) == SourceColumn.Values.TIME;
      timed[fields.size()] = isTime;
      fields.add(isTime ? Field.time(name) : Field.texts(List.of(name)));
    }
    int[][] parts =
        keys.stream().map(k -> k.stream().mapToInt(names::indexOf).toArray()).toArray(int[][]::new);
    List<SurveyScanner.Result> results =
        requireNonNull(table.source)
            .select(fields)
            .scan(run, new SurveyScanner(timed, parts, run.workspace()));
    table.rows = results.stream().mapToLong(SurveyScanner.Result::rows).sum();
    for (int field = 0; field < names.size(); field++) {
      ColumnFacts all = new ColumnFacts();
      for (SurveyScanner.Result result : results) {
        all.plus(result.facts().get(field));
      }
      table.facts.put(names.get(field), all);
    }
    for (int key = 0; key < keys.size(); key++) {
      int own = key;
      spilled.put(
          table.columns(keys.get(key)),
          results.stream().flatMap(r -> r.blocks().stream()).filter(b -> b.key() == own).toList());
    }
  }

  /** How many of each key's values are repeats. */
  Map<DraftTable.Columns, Finding> repeats(List<DraftTable.Columns> keys) {
    Map<DraftTable.Columns, Finding> repeats = new HashMap<>();
    check(keys.stream().map(key -> new Pair(key, key)).toList())
        .forEach((pair, finding) -> repeats.put(pair.child, finding));
    return repeats;
  }

  /**
   * How many of each child's values its parent lacks. A key paired with itself gets its repeats.
   */
  Map<Pair, Finding> check(List<Pair> pairs) {
    if (pairs.isEmpty()) {
      return Map.of();
    }
    List<DraftTable.Columns> keys =
        pairs.stream().flatMap(pair -> Stream.of(pair.child, pair.parent)).distinct().toList();
    Map<DraftTable, List<List<String>>> unread = new LinkedHashMap<>();
    keys.stream()
        .filter(key -> !spilled.containsKey(key))
        .forEach(
            key -> unread.computeIfAbsent(key.table(), t -> new ArrayList<>()).add(key.names()));
    unread.forEach((table, own) -> read(table, List.of(), own));
    run.stage("Comparing the values of " + Draft.count(keys.size(), "key"));
    Map<Integer, List<int[]>> questions = new HashMap<>();
    for (int at = 0; at < pairs.size(); at++) {
      questions
          .computeIfAbsent(keys.indexOf(pairs.get(at).child), key -> new ArrayList<>())
          .add(new int[] {at, keys.indexOf(pairs.get(at).parent)});
    }
    Map<Pair, Finding> findings = new HashMap<>();
    pairs.forEach(pair -> findings.put(pair, Finding.NONE));
    JavaSerialized.collect(
            sorted(keys).mapPartitions(rows -> List.of(answer(rows, questions)).iterator()))
        .forEach(
            part -> part.forEach((at, own) -> findings.merge(pairs.get(at), own, Finding::plus)));
    return findings;
  }

  /** Rows of a value, a key's index and a count, in which equal values are neighbours. */
  private JavaRDD<Row> sorted(List<DraftTable.Columns> keys) {
    List<SurveyScanner.Block> blocks = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      for (SurveyScanner.Block block : requireNonNull(spilled.get(keys.get(key)))) {
        blocks.add(new SurveyScanner.Block(key, block.size(), block.file()));
      }
    }
    long values = blocks.stream().mapToLong(SurveyScanner.Block::size).sum();
    JavaRDD<Row> rows = run.sharedTasks(blocks).flatMap(Survey::rowsOf);
    return run.spark()
        .createDataFrame(rows, StructType.fromDDL("value string, key int, count bigint"))
        .repartition((int) (1 + values / run.workspace().taskIds()), functions.col("value"))
        .sortWithinPartitions("value")
        .javaRDD();
  }

  private static Iterator<Row> rowsOf(SurveyScanner.Block block) {
    SurveyScanner.Values own = block.file().load();
    return IntStream.range(0, block.size())
        .mapToObj(at -> RowFactory.create(own.values()[at], block.key(), own.rows()[at]))
        .iterator();
  }

  /** {@code questions} has, for a child, each question's number and parent. */
  private static Map<Integer, Finding> answer(
      Iterator<Row> sorted, Map<Integer, List<int[]>> questions) {
    Map<Integer, Finding> findings = new HashMap<>();
    Map<Integer, Long> holders = new HashMap<>();
    Row row = sorted.hasNext() ? sorted.next() : null;
    while (row != null) {
      String value = row.getString(0);
      holders.clear();
      for (;
          row != null && row.getString(0).equals(value);
          row = sorted.hasNext() ? sorted.next() : null) {
        holders.merge(row.getInt(1), row.getLong(2), Long::sum);
      }
      holders.forEach(
          (child, rows) -> {
            for (int[] question : questions.getOrDefault(child, List.of())) {
              int parent = question[1];
              long against = parent == child ? rows - 1 : holders.containsKey(parent) ? 0 : rows;
              findings.merge(
                  question[0],
                  new Finding(rows, against, against > 0 ? value : null),
                  Finding::plus);
            }
          });
    }
    return findings;
  }
}
