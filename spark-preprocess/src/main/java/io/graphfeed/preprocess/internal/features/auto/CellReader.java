package io.graphfeed.preprocess.internal.features.auto;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.internal.features.Codec;
import io.graphfeed.preprocess.internal.features.ElementBytes;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.features.auto.Cells.Form;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a row's columns, which are consecutive fields, into {@link Cells}. */
final class CellReader implements Codec.Reader, NumberSink, TextSink {
  private final List<AutoColumn> columns;
  private final Field.Role[] roles;
  private final ValueColumn content = new ValueColumn();
  private final Moment moment = new Moment();
  private Field.Role role = Field.Role.TEXTS;
  private int count;
  private int present;

  CellReader(List<AutoColumn> columns) {
    this.columns = columns;
    roles = columns.stream().map(column -> column.field().role()).toArray(Field.Role[]::new);
  }

  @Override
  public int read(Rows rows, int field, ValueColumn out) {
    for (int c = 0; c < roles.length; c++) {
      content.truncate(0);
      role = roles[c];
      count = 0;
      present = 0;
      Form form = cell(rows, field + c, columns.get(c).holdsArrays());
      Cells.put(present == 0 && count > 0 ? Form.MISSING : form, content, out);
    }
    out.endRow();
    return Codec.ANY_WIDTH;
  }

  private Form cell(Rows rows, int field, boolean arrays) {
    if (role == Field.Role.TIME) {
      acceptReal(rows.time(field, moment) ? (double) moment.value : Double.NaN);
      return Form.TIME;
    }
    if (role == Field.Role.NUMBERS) {
      rows.numbers(field, this);
      return arrays ? Form.NUMBERS : Form.NUMBER;
    }
    rows.texts(field, this);
    if (!arrays && count == 1) {
      return Form.TEXT;
    }
    if (count > 0) {
      endText();
    }
    return Form.TEXTS;
  }

  @Override
  public @Nullable String acceptReal(double value) {
    count++;
    present += Double.isNaN(value) ? 0 : 1;
    return ElementBytes.putReal(DType.FLOAT64, value, content);
  }

  @Override
  public @Nullable String accept(byte[] utf8, int start, int end) {
    while (start < end && utf8[start] == ' ') {
      start++;
    }
    while (start < end && utf8[end - 1] == ' ') {
      end--;
    }
    if (count++ > 0) {
      endText();
    }
    // MySQL, PostgreSQL and Hive write a null as \N.
    if (start < end && !(end - start == 2 && utf8[start] == '\\' && utf8[start + 1] == 'N')) {
      content.append(utf8, start, end - start);
      present++;
    }
    return null;
  }

  private void endText() {
    ElementBytes.putBits(DType.INT8, Cells.END, content);
  }

  @Override
  public @Nullable String acceptMissing() {
    return role == Field.Role.TEXTS ? accept(content.bytes(), 0, 0) : acceptReal(Double.NaN);
  }
}
