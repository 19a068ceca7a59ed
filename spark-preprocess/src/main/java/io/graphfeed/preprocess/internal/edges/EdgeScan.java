package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.preprocess.internal.attributes.AttributeFields;
import io.graphfeed.preprocess.internal.attributes.TypeReader;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.numbering.IdDictionary;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads an edge table, and the lists that split it, into stored blocks. */
public final class EdgeScan {
  /**
   * Edges of one type.
   *
   * @param sources the sources' own ids, as in {@code EndpointIds}
   * @param destinations which may be the same as {@code sources}
   */
  public record Block(
      String type,
      String file,
      SpillFile<EdgeBlock> edges,
      @Nullable IdBlock sources,
      @Nullable IdBlock destinations,
      EdgeBlock sample,
      int size,
      long bytes)
      implements Serializable {
    /** Stores at least one edge, whose ends are indexes as in {@code EndpointIds}. */
    public static Block store(
        Workspace workspace,
        String type,
        String file,
        EdgeBlock edges,
        @Nullable IdBlock sources,
        @Nullable IdBlock destinations) {
      return new Block(
          type,
          file,
          workspace.store(edges),
          sources,
          destinations,
          edges.select(EdgeInput.sampled(edges, workspace)).withoutValues(),
          edges.size(),
          EdgeInput.bytesOf(edges));
    }
  }

  /**
   * A scanned table. It lacks {@code empty} rows with an empty end, and those with an end that is
   * no node.
   */
  public record Result(
      EdgeTableSpec table, List<Block> blocks, ValueShapes shapes, long empty, UnknownIds unknown) {
    /** A type with a fixed name counts even with no edges. */
    public Set<String> types() {
      TypePattern type = table.spec().type();
      return type.isFixed()
          ? Set.of(type.name())
          : blocks.stream().map(Block::type).collect(Collectors.toSet());
    }
  }

  private record Selection(TableSource.Selected rows, AttributeFields fields) {}

  private final EdgeTableSpec table;
  private final List<Selection> selections = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** Checks the columns, and starts no job. */
  public EdgeScan(EdgeTableSpec table) {
    this.table = table;
    select(table.source(), null);
    table.lists().forEach(list -> select(list.source(), list));
  }

  private void select(TableSource source, @Nullable SplitList list) {
    EdgeSpec spec = table.spec();
    List<Field> fields = new ArrayList<>(List.of(Field.id(spec.src()), Field.id(spec.dst())));
    fields.addAll(TypeReader.fields(spec.type()));
    AttributeFields attributes = AttributeFields.select(spec.attributes(), list, fields);
    selections.add(new Selection(source.select(fields), attributes));
    notes.add(source.name() + ": " + source.describe(fields));
  }

  /** Which columns are taken as what, in the table and in each of its lists. */
  public List<String> notes() {
    return notes;
  }

  public EdgeTableSpec table() {
    return table;
  }

  /** The result for a table whose edges do not go through blocks. */
  public Result skipped() {
    return new Result(
        table, List.of(), ValueShapes.none(table.spec().attributes()), 0, UnknownIds.NONE);
  }

  public Result run(JobContext run, RowRules rules, Map<String, IdDictionary> dictionaries) {
    EdgeSpec spec = table.spec();
    Workspace workspace = run.workspace();
    boolean rejects = run.rejectsBadRows();
    List<EdgePartitionReader.Result> parts = new ArrayList<>();
    for (Selection selection : selections) {
      AttributeFields fields = selection.fields;
      parts.addAll(
          selection.rows.scan(
              run,
              rows ->
                  new EdgePartitionReader(
                          rows, spec, fields, rules, dictionaries, workspace, rejects)
                      .read()));
    }
    return new Result(
        table,
        parts.stream().flatMap(part -> part.blocks().stream()).toList(),
        parts.stream()
            .map(EdgePartitionReader.Result::shapes)
            .reduce(ValueShapes.none(spec.attributes()), (a, b) -> a.plus(b, spec.attributes())),
        parts.stream().mapToLong(EdgePartitionReader.Result::empty).sum(),
        parts.stream()
            .map(EdgePartitionReader.Result::unknown)
            .reduce(UnknownIds.NONE, UnknownIds::plus));
  }
}
