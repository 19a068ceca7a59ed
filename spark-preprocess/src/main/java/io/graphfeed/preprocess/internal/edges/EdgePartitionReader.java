package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.attributes.AttributeFields;
import io.graphfeed.preprocess.internal.attributes.AttributeReader;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.attributes.TypeReader;
import io.graphfeed.preprocess.internal.attributes.ValueShapes;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.numbering.IdDictionary;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads one partition of an edge table, or of a list that splits it. */
final class EdgePartitionReader {
  static final int SOURCE = 0;
  static final int DESTINATION = 1;
  private static final int FIRST_TYPE_FIELD = 2;
  private static final int GROUP_ROWS = 1024;

  /**
   * What the task found.
   *
   * @param empty the rows that were dropped for an empty end
   * @param unknown the rows with an end beyond its type's count
   */
  record Result(List<EdgeScan.Block> blocks, ValueShapes shapes, long empty, UnknownIds unknown)
      implements Serializable {}

  private final Rows rows;
  private final EdgeSpec spec;
  private final RowRules rules;
  private final Workspace workspace;
  private final boolean rejects;
  private final TypeReader<EdgeCollector> types;
  private final AttributeReader attributes;
  private final int timeField;
  private final Moment time = new Moment();
  private final List<EdgeScan.Block> blocks = new ArrayList<>();
  private final Id source = new Id();
  private final Id destination = new Id();
  private String file = "";
  private long valueBytes;
  private long empty;
  private long unknownRows;
  private UnknownIds unknown = UnknownIds.NONE;

  EdgePartitionReader(
      Rows rows,
      EdgeSpec spec,
      AttributeFields fields,
      RowRules rules,
      Map<String, IdDictionary> dictionaries,
      Workspace workspace,
      boolean rejects) {
    this.rows = rows;
    this.spec = spec;
    this.rules = rules;
    this.workspace = workspace;
    this.rejects = rejects;
    types =
        new TypeReader<>(
            spec.type(),
            FIRST_TYPE_FIELD,
            t -> new EdgeCollector(t, spec.attributes(), rules, dictionaries));
    attributes = new AttributeReader(fields, rules);
    timeField = fields.time();
  }

  Result read() {
    int groupRows = Math.min(GROUP_ROWS, workspace.taskIds() / 2);
    for (boolean more = true; more; ) {
      more = readGroup(groupRows);
      if (lookUpPendingIds() || !more) {
        flush();
      }
    }
    return new Result(
        blocks, attributes.shapes(), empty, new UnknownIds(unknownRows, unknown.examples()));
  }

  private boolean readGroup(int count) {
    for (int row = 0; row < count && valueBytes < workspace.taskBytes(); row++) {
      if (!rows.next()) {
        return false;
      }
      // Only a reject needs to know its block's file.
      if (rejects && !rows.file().equals(file)) {
        lookUpPendingIds();
        flush();
        file = rows.file();
      }
      EdgeCollector edges = isLeftOut() ? null : types.read(rows);
      if (edges != null && readEnds(edges) && readAttributes(edges)) {
        edges.source.add(source);
        edges.destination.add(destination);
      }
    }
    return true;
  }

  /** Whether the row is after the job's cut, or is rejected for its time. */
  private boolean isLeftOut() {
    try {
      return rules.cut() != null
          && spec.attributes().time() != null
          && rows.time(timeField, time)
          && rules.isAfterCut(rules.exactTimeOf(time));
    } catch (BadInputException problem) {
      rows.reject(problem);
      return true;
    }
  }

  private boolean readEnds(EdgeCollector edges) {
    try {
      return readEnd(SOURCE, source, edges.source)
          && readEnd(DESTINATION, destination, edges.destination);
    } catch (BadInputException problem) {
      rows.reject(problem);
      return false;
    }
  }

  private boolean readEnd(int field, Id id, EdgeCollector.End end) {
    if (!rows.id(field, id)) {
      if (rejects || spec.missingNodes() != MissingNodes.DROP) {
        String remedy = rejects ? "" : "; --missing-nodes drop leaves such edges out";
        throw rows.error(field, "the id is missing" + remedy);
      }
      empty++;
      return false;
    }
    if (end.isCounted() && !(id.isNumber() && id.number() >= 0 && id.number() < end.count)) {
      noteUnknown(field, id, end);
      return false;
    }
    return true;
  }

  private void noteUnknown(int field, Id id, EdgeCollector.End end) {
    if (!id.isNumber()) {
      throw rows.error(
          field,
          Rows.quote(id.toString()) + " is not a node number, which a type with a count needs");
    }
    if (rejects) {
      throw rows.error(field, UnknownIds.reason(end.type));
    }
    if (unknownRows++ < GROUP_ROWS) {
      unknown =
          unknown.plus(new UnknownIds(0, List.of(new UnknownIds.Example(end.type, id.toString()))));
    }
  }

  private boolean readAttributes(EdgeCollector edges) {
    Attributes out = edges.attributes();
    if (out == null) {
      return true;
    }
    long before = out.byteCount();
    long hash =
        spec.attributes().tasks().isEmpty()
            ? 0
            : AttributeReader.hashOf(source, destination, rules);
    boolean kept = attributes.read(rows, source, hash, out);
    valueBytes += out.byteCount() - before;
    return kept;
  }

  /** Returns whether the blocks of all types together are a task's worth. */
  private boolean lookUpPendingIds() {
    long edges = 0;
    long ids = 0;
    long bytes = valueBytes;
    for (EdgeCollector collector : types.all()) {
      collector.lookUpPendingIds();
      edges += collector.size();
      ids += collector.idCount();
      bytes += collector.textBytes();
    }
    return edges >= workspace.taskRows()
        || ids >= workspace.taskIds()
        || bytes >= workspace.taskBytes();
  }

  private void flush() {
    types.all().stream()
        .filter(collector -> collector.size() > 0)
        .forEach(collector -> blocks.add(collector.store(workspace, file)));
    valueBytes = 0;
  }
}
