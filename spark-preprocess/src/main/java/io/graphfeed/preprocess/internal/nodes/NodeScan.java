package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.dataset.Split;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.AttributeFields;
import io.graphfeed.preprocess.internal.attributes.AttributeReader;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.TypeReader;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdTable;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.spec.NodeTableSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitList;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a node table, and the lists that split it, into stored blocks. */
public final class NodeScan {
  private static final int ID = 0;
  private static final int FIRST_TYPE_FIELD = 1;

  /** Rows of one type, from one file. */
  public record Block(
      String type, String file, IdBlock ids, SpillFile<Attributes> values, long bytes)
      implements Serializable {}

  /** Some of the ids in one split of a task. */
  public record Listed(IdBlock ids, int task, Split split, String source) implements Serializable {}

  /** A scanned table. */
  public record Result(
      NodeTableSpec table, List<Block> blocks, List<Listed> lists, ValueShapes shapes) {
    /** A type with a fixed name counts even with no rows. */
    public Set<String> types() {
      return table.type().isFixed()
          ? Set.of(table.type().name())
          : blocks.stream().map(Block::type).collect(Collectors.toSet());
    }
  }

  private record Part(List<Block> blocks, ValueShapes shapes) implements Serializable {}

  private final NodeTableSpec table;
  private final AttributeFields attributes;
  private final TableSource.Selected rows;
  private final List<TableSource.Selected> lists;
  private final String note;

  /** Checks the columns, and starts no job. */
  public NodeScan(NodeTableSpec table) {
    this.table = table;
    List<Field> fields = new ArrayList<>(List.of(Field.id(table.id())));
    fields.addAll(TypeReader.fields(table.type()));
    attributes = AttributeFields.select(table.attributes(), null, fields);
    rows = table.source().select(fields);
    note = table.source().name() + ": " + table.source().describe(attributes.described(fields));
    lists = table.lists().stream().map(l -> l.source().select(List.of(Field.id(l.id())))).toList();
  }

  public Result run(JobContext run, RowRules rules) {
    run.stage("Reading nodes of " + table.type().name());
    run.note(note);
    Workspace workspace = run.workspace();
    TypePattern type = table.type();
    AttributeFields fields = attributes;
    List<Part> parts =
        rows.scan(run, own -> new Partition(own, type, fields, rules, workspace).read());
    List<Block> blocks = parts.stream().flatMap(part -> part.blocks.stream()).toList();
    if (blocks.isEmpty()) {
      throw new BadInputException(
          table.source().name(),
          "it has no rows" + (run.rejectedRows() > 0 ? " but rejected ones" : ""));
    }
    List<Listed> listed = new ArrayList<>();
    for (int l = 0; l < lists.size(); l++) {
      SplitList list = table.lists().get(l);
      run.note(list.source().name() + ": " + list.source().describe(List.of(Field.id(list.id()))));
      lists.get(l).scan(run, own -> readList(own, workspace)).stream()
          .flatMap(List::stream)
          .forEach(
              ids -> listed.add(new Listed(ids, list.task(), list.split(), list.source().name())));
    }
    ValueShapes shapes =
        parts.stream().map(Part::shapes).reduce((a, b) -> a.plus(b, fields.spec())).orElseThrow();
    return new Result(table, blocks, listed, shapes);
  }

  private static boolean readId(Rows rows, Id id) {
    try {
      if (!rows.id(ID, id)) {
        throw rows.error(ID, "the id is missing");
      }
      return true;
    } catch (BadInputException problem) {
      rows.reject(problem);
      return false;
    }
  }

  private static List<IdBlock> readList(Rows rows, Workspace workspace) {
    List<IdBlock> blocks = new ArrayList<>();
    IdTable ids = new IdTable();
    Id id = new Id();
    while (rows.next()) {
      if (readId(rows, id)) {
        ids.indexOf(id);
      }
      if (IdBlock.isFull(workspace, ids.ids())) {
        blocks.add(IdBlock.store(workspace, ids.ids()));
        ids = new IdTable();
      }
    }
    if (ids.size() > 0) {
      blocks.add(IdBlock.store(workspace, ids.ids()));
    }
    return blocks;
  }

  /** The block that is being filled for one type. */
  private static final class OpenBlock {
    private final String type;
    private IdTable ids = new IdTable();
    private Attributes values;

    OpenBlock(String type, int columns) {
      this.type = type;
      this.values = Attributes.empty(columns);
    }

    long bytes() {
      return values.byteCount() + 16L * ids.size() + ids.ids().textBytes();
    }

    Block store(Workspace workspace, String file) {
      IdBlock stored = IdBlock.store(workspace, ids.ids());
      Block block = new Block(type, file, stored, workspace.store(values), values.byteCount());
      ids = new IdTable();
      values = Attributes.empty(values.columns().size());
      return block;
    }
  }

  private static final class Partition {
    private final Rows rows;
    private final RowRules rules;
    private final Workspace workspace;
    private final TypeReader<OpenBlock> types;
    private final AttributeReader attributes;
    private final List<Block> blocks = new ArrayList<>();
    private final Id id = new Id();
    private String file = "";
    private long bytes;

    Partition(
        Rows rows, TypePattern type, AttributeFields fields, RowRules rules, Workspace workspace) {
      this.rows = rows;
      this.rules = rules;
      this.workspace = workspace;
      types =
          new TypeReader<>(
              type, FIRST_TYPE_FIELD, t -> new OpenBlock(t, fields.spec().columnCount()));
      attributes = new AttributeReader(fields, rules);
    }

    Part read() {
      while (rows.next()) {
        if (bytes >= workspace.taskBytes() || !rows.file().equals(file)) {
          flush();
          file = rows.file();
        }
        OpenBlock open = types.read(rows);
        if (open != null && readId(rows, id)) {
          add(open);
        }
      }
      flush();
      return new Part(blocks, attributes.shapes());
    }

    private void add(OpenBlock open) {
      long before = open.bytes();
      if (!attributes.read(rows, id, AttributeReader.hashOf(id, rules), open.values)) {
        return;
      }
      // Never a reject: which of the two rows stayed would depend on their order.
      if (open.ids.indexOf(id) != open.values.size() - 1) {
        throw rows.error(ID, Numbering.repeated(id.toString()));
      }
      bytes += open.bytes() - before;
    }

    private void flush() {
      types.all().stream()
          .filter(open -> open.ids.size() > 0)
          .forEach(open -> blocks.add(open.store(workspace, file)));
      bytes = 0;
    }
  }
}
