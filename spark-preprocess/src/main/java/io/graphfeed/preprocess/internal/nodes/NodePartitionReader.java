package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.attributes.AttributeFields;
import io.graphfeed.preprocess.internal.attributes.AttributeReader;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.TypeReader;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one partition of a node table. */
final class NodePartitionReader {
  static final int ID = 0;
  private static final int FIRST_TYPE_FIELD = 1;
  private static final Id UNNAMED = Id.of("");

  record Result(List<NodeScan.Block> blocks, ValueShapes shapes) implements Serializable {}

  /** What the tasks of one scan share. */
  record Plan(
      TypePattern type,
      KeyFields keys,
      AttributeFields fields,
      RowRules rules,
      NodeScan.Needs needs,
      Workspace workspace)
      implements Serializable {}

  private final Rows rows;
  private final Plan plan;
  private final TypeReader<NodeCollector> types;
  private final AttributeReader attributes;
  private final List<NodeScan.Block> blocks = new ArrayList<>();
  private final Id id = new Id();
  private final Id[] targets;
  private final boolean[] named;
  private final @Nullable RowDigest digest;
  private final KeptText text = new KeptText();
  private final boolean readsTime;
  private String file = "";
  private long bytes;

  NodePartitionReader(Rows rows, Plan plan) {
    this.rows = rows;
    this.plan = plan;
    int columns = plan.fields.spec().columnCount();
    types =
        new TypeReader<>(
            plan.type, FIRST_TYPE_FIELD, t -> new NodeCollector(t, plan.keys, columns));
    attributes = new AttributeReader(plan.fields, plan.rules);
    named = new boolean[plan.keys.references().size()];
    targets = Stream.generate(Id::new).limit(named.length).toArray(Id[]::new);
    digest = plan.keys.idColumns() == 0 ? new RowDigest() : null;
    readsTime = plan.fields.time() >= 0;
  }

  Result read() {
    while (rows.next()) {
      if (bytes >= plan.workspace.taskBytes() || !rows.file().equals(file)) {
        flush();
        file = rows.file();
      }
      NodeCollector open = types.read(rows);
      if (open != null && (digest != null || readId(rows, id))) {
        long before = open.bytes();
        add(open);
        bytes += open.bytes() - before;
      }
    }
    flush();
    return new Result(blocks, attributes.shapes());
  }

  static boolean readId(Rows rows, Id id) {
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

  private void add(NodeCollector open) {
    int row = open.size();
    Id shown = digest == null ? id : UNNAMED;
    if (!readKeys(open)
        || !attributes.read(rows, shown, AttributeReader.hashOf(shown, plan.rules), open.values)) {
      open.kept.forEach(column -> column.truncate(row));
      return;
    }
    if (digest != null) {
      makeId(digest, open.values, row);
    }
    // Never a reject: which of the two rows stayed would depend on their order.
    if (!open.addId(id)) {
      throw rows.error(ID, Numbering.repeated(id.toString()));
    }
    for (int r = 0; r < targets.length; r++) {
      open.addReference(r, named[r] ? targets[r] : null);
    }
    if (readsTime && plan.needs.exactTimes()) {
      open.exactTimes.add(plan.rules.exactTimeOf(attributes.time()));
    }
  }

  private boolean readKeys(NodeCollector open) {
    try {
      for (int r = 0; r < targets.length; r++) {
        named[r] = rows.id(plan.keys.referenceField(r), targets[r]);
      }
      for (int c = 0; c < open.kept.size(); c++) {
        text.read(rows, plan.keys.firstKept() + c, open.kept.get(c));
      }
      return true;
    } catch (BadInputException problem) {
      rows.reject(problem);
      return false;
    }
  }

  private void makeId(RowDigest row, Attributes values, int at) {
    for (int r = 0; r < targets.length; r++) {
      row.add(named[r] ? targets[r] : UNNAMED);
    }
    if (readsTime) {
      row.add(attributes.time().value);
      row.add(attributes.time().calendar ? 1 : 0);
    }
    row.add(plan.fields.spec(), values, at);
    row.finish(id);
  }

  private void flush() {
    types.all().stream()
        .filter(open -> open.size() > 0)
        .forEach(open -> blocks.add(open.store(plan.workspace, file, plan.needs.idForms())));
    bytes = 0;
  }

  /** Takes the one value of a kept column. */
  private static final class KeptText implements TextSink {
    private ValueColumn column = new ValueColumn();
    private int values;

    void read(Rows rows, int field, ValueColumn out) {
      column = out;
      values = 0;
      rows.texts(field, this);
      out.endRow();
    }

    @Override
    public @Nullable String accept(byte[] utf8, int start, int end) {
      column.append(utf8, start, end - start);
      return acceptMissing();
    }

    @Override
    public @Nullable String acceptMissing() {
      return ++values > 1 ? "is in an array, but a task reads one value of this column" : null;
    }
  }
}
