package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** How a task's rows are divided into training, validation and test. Immutable. */
public final class Splits {
  private record Listed(Split split, Function<SparkSession, TableSource> source, String id) {}

  private final SplitRule rule;
  private final List<Listed> lists;

  private Splits(SplitRule rule, List<Listed> lists) {
    this.rule = rule;
    this.lists = lists;
  }

  /**
   * By a hash of the job's seed and the original ids, so a later run moves no row. All edges
   * between two nodes, in either direction, share a split.
   */
  public static Splits byRatio(double train, double validation, double test) {
    return new Splits(new SplitRule.Ratio(List.of(train, validation, test)), List.of());
  }

  /**
   * By a column that holds {@code train}, {@code validation} (or {@code valid}, {@code val}, {@code
   * dev}) or {@code test}. A row with no value is in no split.
   */
  public static Splits byColumn(String column) {
    return new Splits(new SplitRule.ByColumn(column, Map.of()), List.of());
  }

  /** By a column with the given values. Any other value is a bad row. */
  public static Splits byColumn(String column, Map<String, Split> values) {
    require(!values.isEmpty(), "the split by column '%s' has no values", column);
    return new Splits(new SplitRule.ByColumn(column, new TreeMap<>(values)), List.of());
  }

  /** By the table's time. Each limit is an integer or an ISO-8601 date, and starts its split. */
  public static Splits byTime(String validationFrom, String testFrom) {
    return new Splits(new SplitRule.ByTime(validationFrom, testFrom), List.of());
  }

  /** By the table's time, in the integers that it holds. */
  public static Splits byTime(long validationFrom, long testFrom) {
    return byTime(Long.toString(validationFrom), Long.toString(testFrom));
  }

  public static Splits byTime(Instant validationFrom, Instant testFrom) {
    return byTime(validationFrom.toString(), testFrom.toString());
  }

  /** By the table's time. Each day begins at midnight UTC. */
  public static Splits byTime(LocalDate validationFrom, LocalDate testFrom) {
    return byTime(validationFrom.toString(), testFrom.toString());
  }

  /** Puts all of a table's rows in one split, for a task that comes as a table for each. */
  public static Splits allIn(Split split) {
    return new Splits(new SplitRule.Whole(split), List.of());
  }

  /**
   * By other tables, which {@link #list} adds. Rows that none lists are for training, unless there
   * is a training list.
   */
  public static Splits byLists() {
    return new Splits(new SplitRule.ByLists(false), List.of());
  }

  /**
   * Lists nodes by their ids, in the default column. Edges are listed in the columns that their own
   * table has, less its features, and need not be in it.
   */
  public Splits list(Split split, Dataset<Row> table) {
    return list(split, table, Field.NODE);
  }

  public Splits list(Split split, FileTable table) {
    return list(split, table, Field.NODE);
  }

  public Splits list(Split split, Dataset<Row> table, String idColumn) {
    return with(
        new Listed(split, spark -> new FrameSource(table, "the " + split + " list"), idColumn));
  }

  public Splits list(Split split, FileTable table, String idColumn) {
    return with(new Listed(split, table::source, idColumn));
  }

  private Splits with(Listed list) {
    require(rule instanceof SplitRule.ByLists, "only a split by lists takes a list");
    List<Listed> all = Stream.concat(lists.stream(), Stream.of(list)).toList();
    return new Splits(
        new SplitRule.ByLists(all.stream().anyMatch(one -> one.split == Split.TRAIN)), all);
  }

  SplitRule rule() {
    require(
        !(rule instanceof SplitRule.ByLists) || !lists.isEmpty(), "a split by lists needs a list");
    return rule;
  }

  List<SplitList> lists(SparkSession spark, int task) {
    return lists.stream()
        .map(list -> new SplitList(task, list.split, list.source.apply(spark), list.id))
        .toList();
  }
}
