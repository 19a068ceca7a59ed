package io.graphfeed.preprocess.internal.job;

import static io.graphfeed.dataset.InvalidOptionException.require;

import io.graphfeed.dataset.internal.format.Manifest;
import io.graphfeed.preprocess.ColumnKind;
import io.graphfeed.preprocess.internal.base.BaseDataset;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.auto.AutoCodec;
import io.graphfeed.preprocess.internal.features.auto.AutoColumn;
import io.graphfeed.preprocess.internal.features.auto.AutoSpec;
import io.graphfeed.preprocess.internal.features.auto.AutoTable;
import io.graphfeed.preprocess.internal.features.auto.Choice;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.SourceColumn;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.composite.CompositeColumns;
import io.graphfeed.preprocess.internal.read.notation.NotatedSource;
import io.graphfeed.preprocess.internal.read.notation.Notation;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.GraphSpec;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.Reference;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import io.graphfeed.preprocess.internal.spec.TaskSpec;
import io.graphfeed.preprocess.internal.spec.TaskTableSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a table's {@code features: auto} the columns that the rest of the job leaves over. */
public final class AutoBinding {
  /** Why a column is not left over. All but the last two bar it even if the user names it. */
  private enum Use {
    KEY("it is a key"),
    LABEL("it is a label"),
    SPLIT("it holds a split"),
    TIME("it is the time"),
    OTHER("the job already uses it");

    private final String reason;

    Use(String reason) {
      this.reason = reason;
    }
  }

  private final NodeTableSpec table;
  private final List<SourceColumn> columns;
  private final List<String> names;
  private final ColumnResolver resolver;
  private final Map<Integer, Use> uses = new HashMap<>();

  private AutoBinding(NodeTableSpec table) {
    this.table = table;
    List<Field> own = new ArrayList<>();
    usesOf(table, (field, use) -> own.add(field));
    columns = table.source().columns(own);
    require(
        !columns.isEmpty(),
        "%s is empty, or is an array, so it has no columns for 'features: auto' to choose from",
        table.source().name());
    names = columns.stream().map(SourceColumn::name).toList();
    resolver = new ColumnResolver(table.source().name(), names);
    usesOf(table, this::reserve);
  }

  /** Another entry may read the same table. */
  private void reserveForOthers(GraphSpec graph) {
    for (NodeTableSpec other : graph.nodes()) {
      if (!other.equals(table) && isSameTable(other.source())) {
        usesOf(other, this::reserveIfThere);
      } else if (other.type().matches(table.type().name())) {
        usesOf(other.attributes().tasks(), this::reserveByName);
      }
    }
    // A window's columns are no labels: they are the past of later seeds.
    for (TaskTableSpec other : graph.taskTables()) {
      if (other.window() == null && isSameTable(other.source())) {
        usesOf(List.of(other.task()), this::reserveIfThere);
      } else if (other.window() == null && table.type().matches(other.type())) {
        usesOf(List.of(other.task()), this::reserveByName);
      }
    }
    for (EdgeTableSpec other : graph.edges()) {
      EdgeSpec edges = other.spec();
      if (isSameTable(other.source())) {
        for (String end : List.of(edges.src(), edges.dst())) {
          CompositeColumns.of(other.source(), end)
              .forEach(column -> reserveIfThere(Field.id(column), Use.KEY));
        }
        usesOf(edges.attributes().tasks(), this::reserveIfThere);
      }
    }
  }

  /** The table with its automatic features ready to be read, or with no graph to be checked. */
  public static NodeTableSpec bind(
      NodeTableSpec table, @Nullable GraphSpec graph, BaseDataset base) {
    AttributeSpec spec = table.attributes();
    if (spec.features().stream().noneMatch(feature -> feature.codec() instanceof AutoCodec)) {
      return table;
    }
    AutoBinding binding = new AutoBinding(table);
    if (graph != null) {
      binding.reserveForOthers(graph);
    }
    Set<String> types =
        base.nodeTypes().stream()
            .map(Manifest.NodeType::name)
            .filter(table.type()::matches)
            .collect(Collectors.toSet());
    List<AttributeSpec.Named> features = new ArrayList<>();
    for (AttributeSpec.Named feature : spec.features()) {
      Codec codec = feature.codec();
      if (codec instanceof AutoCodec auto) {
        // Before the scan, so that a value which no longer fits is found with its line.
        codec = base.replay(auto.on(binding.divide(auto.spec())), "node", types, feature.name());
      }
      features.add(new AttributeSpec.Named(feature.name(), codec));
    }
    return table.with(new AttributeSpec(features, false, spec.time(), spec.tasks()));
  }

  private boolean isSameTable(TableSource other) {
    TableSource own = table.source();
    return own.asFrame()
        .flatMap(frame -> other.asFrame().map(frame::sameSemantics))
        .orElseGet(() -> own.name().equals(other.name()));
  }

  private static void usesOf(NodeTableSpec table, BiConsumer<Field, Use> out) {
    AttributeSpec spec = table.attributes();
    table.idColumns().forEach(column -> out.accept(Field.id(column), Use.KEY));
    for (Reference reference : table.keys().references()) {
      reference.columns().forEach(column -> out.accept(Field.reference(column), Use.KEY));
    }
    table.type().columns().forEach(column -> out.accept(Field.label(column), Use.OTHER));
    if (spec.time() != null) {
      CompositeColumns.of(table.source(), spec.time())
          .forEach(column -> out.accept(Field.time(column), Use.TIME));
    }
    spec.features().forEach(f -> f.codec().fields().forEach(own -> out.accept(own, Use.OTHER)));
    usesOf(spec.tasks(), out);
  }

  private static void usesOf(List<TaskSpec> tasks, BiConsumer<Field, Use> out) {
    for (TaskSpec task : tasks) {
      if (task.label() != null) {
        out.accept(task.label().field(), Use.LABEL);
      }
      if (task.split() instanceof SplitRule.ByColumn split) {
        out.accept(Field.label(split.column()), Use.SPLIT);
      }
    }
  }

  private void reserve(Field field, Use use) {
    for (int at : resolver.of(List.of(field))[0]) {
      uses.merge(at, use, (a, b) -> a.compareTo(b) < 0 ? a : b);
    }
  }

  private void reserveIfThere(Field field, Use use) {
    if (field.names().stream().allMatch(n -> names.stream().anyMatch(n::equalsIgnoreCase))) {
      reserve(field, use);
    }
  }

  /** A label in another table of the type may have a copy in this one. */
  private void reserveByName(Field field, Use use) {
    field.names().forEach(name -> reserveIfThere(Field.label(name), use));
  }

  private IntStream positions(String column) {
    return IntStream.of(resolver.of(List.of(Field.texts(List.of(column))))[0]);
  }

  private AutoTable divide(AutoSpec spec) {
    Set<Integer> excluded =
        spec.excluded().stream().flatMap(c -> positions(c).boxed()).collect(Collectors.toSet());
    Map<Integer, ColumnKind> kinds = new HashMap<>();
    spec.kinds().forEach((column, kind) -> positions(column).forEach(at -> kinds.put(at, kind)));
    List<AutoColumn> read = new ArrayList<>();
    List<Choice> unread = new ArrayList<>();
    for (int at = 0; at < columns.size(); at++) {
      SourceColumn column = columns.get(at);
      String name = Collections.frequency(names, column.name()) > 1 ? "" + at : column.name();
      Use use = uses.get(at);
      ColumnKind kind = kinds.get(at);
      String reason = null;
      if (use != null && (kind == null || use.compareTo(Use.TIME) < 0)) {
        reason = use.reason;
      } else if (excluded.contains(at)) {
        reason = "the job excludes it";
      } else if (column.values() == SourceColumn.Values.UNREADABLE) {
        reason = "its type cannot be encoded";
      } else if (kind == null && (name.isEmpty() || name.startsWith("__index_level_"))) {
        reason = "it is the unnamed index that pandas and R write";
      }
      require(
          reason == null || kind == null,
          "column '%s' of %s cannot be a %s in '%s': %s",
          name,
          table.source().name(),
          kind,
          spec.name(),
          reason);
      if (reason == null) {
        read.add(new AutoColumn(name, column.values(), kind));
      } else {
        unread.add(Choice.leftOut(name, reason));
      }
    }
    if (!columns.get(0).hasPlace()) {
      read.sort(Comparator.comparing(AutoColumn::name));
      unread.sort(Comparator.comparing(Choice::column));
    }
    Notation notation =
        table.source() instanceof NotatedSource source ? source.notation() : Notation.NONE;
    return new AutoTable(table.source().name(), notation, read, unread);
  }
}
