package io.graphfeed.preprocess.internal.features.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import java.util.Arrays;
import java.util.List;

/** Rows of one field. Each is a value, null, a float array, or a list of these. */
final class MemoryRows implements Rows {
  static final Object NULL_ARRAY = new Object();

  private final List<?> rows;
  private int row = -1;

  MemoryRows(List<?> rows) {
    this.rows = rows;
  }

  static List<Object> list(Object... values) {
    return Arrays.asList(values);
  }

  private List<?> cells() {
    return rows.get(row) instanceof List<?> cells ? cells : list(rows.get(row));
  }

  @Override
  public boolean next() {
    return ++row < rows.size();
  }

  @Override
  public boolean id(int field, Id out) {
    if (rows.get(row) == null) {
      return false;
    }
    byte[] text = rows.get(row).toString().getBytes(UTF_8);
    out.setSpelling(text, 0, text.length);
    return true;
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (Object cell : cells()) {
      if (cell instanceof float[] floats) {
        if (!out.acceptFloats(floats, floats.length)) {
          for (float value : floats) {
            check(value, out.acceptReal(value));
          }
        }
      } else if (cell instanceof Double real) {
        check(cell, out.acceptReal(real));
      } else if (cell instanceof Number integer) {
        check(cell, out.acceptInteger(integer.longValue()));
      } else {
        check("the value", cell == null ? out.acceptMissing() : out.acceptMissingArray());
      }
    }
  }

  @Override
  public void texts(int field, TextSink out) {
    for (Object cell : cells()) {
      // Padded, as a cell within a line is.
      byte[] text = ("|" + cell + "|").getBytes(UTF_8);
      check(cell, cell == null ? out.acceptMissing() : out.accept(text, 1, text.length - 1));
    }
  }

  private void check(Object value, String problem) {
    if (problem != null) {
      throw error(0, value + " " + problem);
    }
  }

  @Override
  public boolean time(int field, Moment out) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String file() {
    return "memory";
  }

  @Override
  public BadInputException error(int field, String problem) {
    return new BadInputException("row " + row, problem);
  }

  @Override
  public void reject(BadInputException problem) {
    throw problem;
  }
}
