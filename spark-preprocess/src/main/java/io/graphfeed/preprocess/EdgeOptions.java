package io.graphfeed.preprocess;

import io.graphfeed.dataset.internal.format.EdgeIdFeature;
import io.graphfeed.preprocess.internal.features.codec.Codecs;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** How to read an edge table. A column is a name, in any letter case, or a position from 0. */
public final class EdgeOptions {
  private String src = Field.SOURCE;
  private String dst = Field.DESTINATION;
  private @Nullable String id;
  private List<String> typeColumns = List.of();
  private boolean undirected;
  private @Nullable String reverse;
  private boolean dedup;
  private MissingNodes missingNodes = MissingNodes.FAIL;
  private @Nullable String weight;
  private @Nullable String time;
  private Notation notation = Notation.NONE;
  private final List<AttributeSpec.Named> features = new ArrayList<>();
  private final List<TaskOptions> tasks = new ArrayList<>();

  EdgeOptions() {}

  /** The column of source ids. Default: the one that the header calls so, or else the first. */
  public EdgeOptions src(String column) {
    this.src = column;
    return this;
  }

  /**
   * The column of destination ids. Default: the one that the header calls so, or else the second.
   */
  public EdgeOptions dst(String column) {
    this.dst = column;
    return this;
  }

  /**
   * The column of the edges' own ids, integers or text, which batches can give back. They are the
   * feature {@code original_id}. A reverse has its row's id, and a row with none is a bad row.
   */
  public EdgeOptions id(String column) {
    this.id = column;
    return this;
  }

  /** A column for each {@code *} in the table's type, such as {@code entity:*:entity}. */
  public EdgeOptions typeFrom(String... columns) {
    this.typeColumns = List.of(columns);
    return this;
  }

  /**
   * Adds the reverse of each row. A self loop stays single. Between two node types, the reverses
   * form the relation {@code rev_} plus this one's name.
   */
  public EdgeOptions undirected() {
    this.undirected = true;
    return this;
  }

  /** Adds the reverses as a relation of this name, in which {@code *} stands for this one's. */
  public EdgeOptions reverse(String relation) {
    this.reverse = relation;
    return this;
  }

  /**
   * Keeps one edge per type, source and destination, after any reverses were added: the earliest,
   * and of those the one with the lowest weight and features.
   */
  public EdgeOptions dedup() {
    this.dedup = true;
    return this;
  }

  /** Default: {@link MissingNodes#FAIL}. */
  public EdgeOptions missingNodes(MissingNodes policy) {
    this.missingNodes = policy;
    return this;
  }

  /** The column of sampling weights, which are also the feature {@code weight}. */
  public EdgeOptions weight(String column) {
    this.weight = column;
    return this;
  }

  /** The column of times, which order each node's edges and are the feature {@code timestamp}. */
  public EdgeOptions time(String column) {
    this.time = column;
    return this;
  }

  /** Stores a feature for each edge. A reverse has the values of its row. */
  public EdgeOptions feature(Feature feature) {
    features.add(new AttributeSpec.Named(feature.name(), Codecs.feature(feature)));
    return this;
  }

  /**
   * A value, such as {@code -1}, that means "missing" in one column. A column may have several. The
   * empty marker says that labels such as {@code -1} and {@code NaN} are classes.
   *
   * @param column as the other options name it
   */
  public EdgeOptions nullIn(String column, String marker) {
    this.notation = notation.withMarker(column, marker);
    return this;
  }

  /**
   * How times are written: a pattern of {@link java.time.format.DateTimeFormatter}, such as {@code
   * d/M/yyyy H:mm}, or {@code seconds} for numbers that count them. Default: worked out.
   */
  public EdgeOptions timeFormat(String pattern) {
    this.notation = notation.withTimeFormat(pattern);
    return this;
  }

  /** The thousands separator in numbers that are written as text. Default: worked out. */
  public EdgeOptions thousands(char separator) {
    this.notation = notation.withThousands(separator);
    return this;
  }

  /** Adds a task. Features that are fitted on training rows follow the first. */
  public EdgeOptions task(TaskOptions task) {
    tasks.add(task);
    return this;
  }

  EdgeTableSpec table(SparkSession spark, String type, TableSource source, SplitRule split) {
    List<AttributeSpec.Named> all = new ArrayList<>(features);
    if (weight != null) {
      all.add(0, new AttributeSpec.Named(AttributeSpec.WEIGHT, Codecs.weight(weight)));
    }
    if (id != null) {
      boolean text = source.isStringColumn(Field.id(id));
      all.add(new AttributeSpec.Named(EdgeIdFeature.NAME, Codecs.edgeId(id, text)));
    }
    List<TaskSpec> specs = tasks.stream().map(task -> task.spec(true, split, notation)).toList();
    EdgeSpec spec =
        new EdgeSpec(
            TypePattern.ofEdges(type, typeColumns),
            src,
            dst,
            undirected,
            reverse,
            dedup,
            missingNodes,
            new AttributeSpec(all, weight != null, time, specs));
    return new EdgeTableSpec(
        NotatedSource.of(source, notation), spec, TaskOptions.lists(spark, tasks, notation));
  }
}
