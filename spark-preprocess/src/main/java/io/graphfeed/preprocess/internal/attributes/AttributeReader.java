package io.graphfeed.preprocess.internal.attributes;

import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.Split;
import io.graphfeed.dataset.TimeRange;
import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.dataset.internal.util.Hash;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.SplitRule;
import org.jspecify.annotations.Nullable;

/** Reads the attributes of one partition's rows. */
public final class AttributeReader {
  private final AttributeFields fields;
  private final AttributeSpec spec;
  private final RowRules rules;
  private final Codec.@Nullable Reader[] readers;
  private final SplitReader[] splits;
  private final int[] rowWidths;
  private final ValueShapes shapes;
  private final Moment moment = new Moment();
  private boolean integerTimes;
  private boolean calendarTimes;
  private long earliest = Long.MAX_VALUE;
  private long latest = Long.MIN_VALUE;

  public AttributeReader(AttributeFields fields, RowRules rules) {
    this.fields = fields;
    this.spec = fields.spec();
    this.rules = rules;
    shapes = ValueShapes.none(spec);
    rowWidths = shapes.widths().clone();
    readers = new Codec.Reader[spec.columnCount()];
    for (int c = 0; c < readers.length; c++) {
      if (fields.columns()[c] != AttributeFields.NOT_READ) {
        readers[c] = requireNonNull(spec.codec(c)).reader();
      }
    }
    splits = new SplitReader[spec.tasks().size()];
    for (int task = 0; task < splits.length; task++) {
      SplitRule rule = spec.tasks().get(task).split();
      splits[task] = new SplitReader(rule, rules, fields.splits()[task]);
    }
  }

  /** The hash by which a node is split. */
  public static long hashOf(Id node, RowRules rules) {
    return node.hash(Hash.at(rules.seed(), 0));
  }

  /** The hash by which an edge is split. It is the same for the edge's reverse. */
  public static long hashOf(Id source, Id destination, RowRules rules) {
    long a = hashOf(source, rules);
    long b = hashOf(destination, rules);
    return Hash.at(Math.min(a, b), Math.max(a, b));
  }

  /**
   * Appends the current row's attributes, or returns false if the row was rejected.
   *
   * @param id names the row in messages
   */
  public boolean read(Rows rows, Id id, long hash, Attributes out) {
    int row = out.size();
    try {
      append(rows, hash, out);
    } catch (BadInputException problem) {
      out.truncate(row);
      rows.reject(problem);
      return false;
    }
    checkWidths(rows, id);
    return true;
  }

  private void append(Rows rows, long hash, Attributes out) {
    int row = out.size();
    for (int c = 0; c < readers.length; c++) {
      Codec.Reader reader = readers[c];
      if (reader == null) {
        out.columns().get(c).addAbsent();
      } else {
        rowWidths[c] = reader.read(rows, fields.columns()[c], out.columns().get(c));
      }
    }
    long time = 0;
    if (fields.time() != AttributeFields.NOT_READ) {
      if (!rows.time(fields.time(), moment)) {
        throw rows.error(fields.time(), "the time is missing");
      }
      time = rules.timeOf(moment);
      out.times().add(time);
    }
    long flags = fields.listed();
    for (int task = 0; task < splits.length && fields.listed() == 0; task++) {
      Split split = splits[task].read(rows, hash, time);
      flags =
          RowFlags.withSplit(flags, task, SeedRows.lacksLabel(spec, out, task, row) ? null : split);
    }
    out.flags().add(flags);
    if (fields.time() != AttributeFields.NOT_READ) {
      calendarTimes |= moment.calendar;
      integerTimes |= !moment.calendar;
      earliest = Math.min(earliest, time);
      latest = Math.max(latest, time);
    }
  }

  // Never a reject: which width came first depends on the order of the rows.
  private void checkWidths(Rows rows, Id id) {
    int[] widths = shapes.widths();
    for (int c = 0; c < widths.length; c++) {
      if (rowWidths[c] == widths[c] || rowWidths[c] == Codec.ANY_WIDTH) {
        continue;
      }
      if (widths[c] != Codec.ANY_WIDTH) {
        throw rows.error(fields.columns()[c], shapes.unequal(spec, c, rowWidths[c]));
      }
      widths[c] = rowWidths[c];
      shapes.seenAt()[c] = rows.file() + ", id '" + id + "'";
    }
  }

  /** The time of the row that was read last, before it was rounded to the unit. */
  public Moment time() {
    return moment;
  }

  public ValueShapes shapes() {
    TimeRange times = earliest <= latest ? new TimeRange(earliest, latest) : null;
    return new ValueShapes(shapes.widths(), shapes.seenAt(), integerTimes, calendarTimes, times);
  }
}
