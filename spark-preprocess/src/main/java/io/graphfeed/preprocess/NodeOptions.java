package io.graphfeed.preprocess;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.time.TimeLength;
import io.graphfeed.preprocess.internal.features.auto.AutoCodec;
import io.graphfeed.preprocess.internal.features.codec.Codecs;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.composite.CompositeColumns;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.Reference;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TableLinks;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** How to read a node table. A column is a name, or a position from 0. */
public final class NodeOptions {
  private String id = Field.NODE;
  private List<String> typeColumns = List.of();
  private final List<AttributeSpec.Named> features = new ArrayList<>();
  private final List<TaskOptions> tasks = new ArrayList<>();
  private @Nullable String label;
  private @Nullable String time;
  private final Map<String, String> references = new TreeMap<>();
  private @Nullable String timeFrom;
  private @Nullable TimeLength timeOffset;
  private Notation notation = Notation.NONE;
  private MissingNodes missingNodes = MissingNodes.FAIL;

  NodeOptions() {}

  /**
   * The column of ids. Default: the one that the header calls so, or else the first. A table with
   * references has no key by default, unless a column is called {@code id}.
   */
  public NodeOptions id(String column) {
    this.id = column;
    return this;
  }

  /** A key of several columns. Its ids are spelt as rows of CSV, such as {@code 17,A}. */
  public NodeOptions id(String first, String second, String... more) {
    return id(
        Stream.concat(Stream.of(first, second), Stream.of(more)).collect(Collectors.joining(",")));
  }

  /** Makes a node of each row, with an id that depends only on the values that the job reads. */
  public NodeOptions withoutKey() {
    return id(NodeTableSpec.NO_KEY);
  }

  /**
   * A foreign key, which gives the edge types {@code T:f2p_COLUMN:PARENT} and {@code
   * PARENT:rev_f2p_COLUMN:T}. A row in which it is missing has no such edge.
   *
   * @param column or several with commas between them, in the order of the parent's key
   */
  public NodeOptions references(String column, String parentType) {
    require(
        references.putIfAbsent(column, parentType) == null,
        "the column '%s' is a reference already",
        column);
    return this;
  }

  /** Gives each row the time of the row that one of its {@link #references} names. */
  public NodeOptions timeFrom(String reference) {
    this.timeFrom = reference;
    return this;
  }

  /** Adds a length such as {@code -1d}, or an integer in the job's unit, to each row's time. */
  public NodeOptions timeOffset(String length) {
    timeOffset = TimeLength.parse(length).orElse(null);
    require(timeOffset != null, "a time offset is %s, not '%s'", TimeLength.FORMS, length);
    return this;
  }

  /** The column that holds each row's node type, for a table whose type is {@code *}. */
  public NodeOptions typeFrom(String column) {
    this.typeColumns = List.of(column);
    return this;
  }

  /**
   * Stores numbers and arrays of numbers, side by side, as one float32 feature. An integer that
   * float32 would round is an error.
   *
   * @param columns also ranges of positions, such as {@code 1-1433}
   */
  public NodeOptions features(String name, String... columns) {
    return feature(Feature.of(name, columns));
  }

  /** Stores a feature with the given type. Floats are rounded to fit. */
  public NodeOptions features(String name, DType dtype, String... columns) {
    return feature(Feature.of(name, columns).dtype(dtype));
  }

  /** Encodes the columns that are left over by their types, as {@code features: auto} does. */
  public NodeOptions features(AutoFeatures auto) {
    features.add(new AttributeSpec.Named(auto.spec().name(), AutoCodec.of(auto.spec())));
    return this;
  }

  /** Stores a feature, which may be transformed. */
  public NodeOptions feature(Feature feature) {

    features.add(new AttributeSpec.Named(feature.name(), Codecs.feature(feature)));
    return this;
  }

  /**
   * The column of class labels for the task {@code node_classification}. A node whose label is
   * missing is in no split.
   */
  public NodeOptions label(String column) {
    this.label = column;
    return this;
  }

  /**
   * The column of times, which are stored as the feature {@code timestamp} and with the seeds.
   *
   * @param column or a date and a time of day, as in {@code day,hour}
   */
  public NodeOptions time(String column) {
    this.time = column;
    return this;
  }

  /**
   * A value, such as {@code -1}, that means "missing" in one column. A column may have several. The
   * empty marker says that labels such as {@code -1} and {@code NaN} are classes.
   *
   * @param column as the other options name it
   */
  public NodeOptions nullIn(String column, String marker) {
    this.notation = notation.withMarker(column, marker);
    return this;
  }

  /**
   * How times are written: a pattern of {@link java.time.format.DateTimeFormatter}, such as {@code
   * d/M/yyyy H:mm}, or {@code seconds} for numbers that count them. Default: worked out.
   */
  public NodeOptions timeFormat(String pattern) {
    this.notation = notation.withTimeFormat(pattern);
    return this;
  }

  /** The thousands separator in numbers that are written as text. Default: worked out. */
  public NodeOptions thousands(char separator) {
    this.notation = notation.withThousands(separator);
    return this;
  }

  /** Adds a task. Features that are fitted on training rows follow their type's first. */
  public NodeOptions task(TaskOptions task) {
    tasks.add(task);
    return this;
  }

  /**
   * Whether to fail, the default, or to drop an id that cannot become a node: in a split's list,
   * beyond a declared count, or when adding to a dataset. It also holds for references that name no
   * row, which {@link MissingNodes#ADD} makes nodes of.
   */
  public NodeOptions missingNodes(MissingNodes policy) {
    this.missingNodes = policy;
    return this;
  }

  NodeTableSpec table(SparkSession spark, String type, TableSource source, SplitRule split) {
    List<TaskOptions> all = new ArrayList<>(tasks);
    if (label != null) {
      all.add(0, TaskOptions.classification("node_classification", label));
    }
    List<TaskSpec> specs = all.stream().map(task -> task.spec(false, split, notation)).toList();
    return new NodeTableSpec(
        TypePattern.ofNodes(type, typeColumns),
        NotatedSource.of(source, notation),
        key(source),
        new AttributeSpec(List.copyOf(features), false, timeFrom == null ? time : timeFrom, specs),
        TaskOptions.lists(spark, all),
        missingNodes,
        keys(source));
  }

  // The first column of a table with references is often one of them, so it is no default.
  private String key(TableSource source) {
    if (!id.equals(Field.NODE) || references.isEmpty()) {
      return id;
    }
    return CompositeColumns.has(source, "id") ? "id" : NodeTableSpec.NO_KEY;
  }

  private TableLinks keys(TableSource source) {
    List<Reference> all =
        references.entrySet().stream()
            .map(
                e ->
                    new Reference(
                        e.getKey(), CompositeColumns.of(source, e.getKey()), e.getValue()))
            .toList();
    require(
        timeOffset == null || time != null || timeFrom != null,
        "%s has a time offset, but no time",
        source.name());
    if (timeFrom == null) {
      return new TableLinks(all, null, timeOffset);
    }
    require(
        time == null, "%s has a time column, so it cannot take a referenced row's", source.name());
    List<String> columns = CompositeColumns.of(source, timeFrom);
    Reference from =
        all.stream().filter(own -> own.columns().equals(columns)).findAny().orElse(null);
    require(
        from != null,
        "a time comes from one of the table's references, which are %s, and not from '%s'",
        references.keySet(),
        timeFrom);
    return new TableLinks(all, from, timeOffset);
  }
}
