package io.graphfeed.preprocess.internal.read.frame;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.RowCursor;
import io.graphfeed.preprocess.internal.read.Rows;
import io.graphfeed.preprocess.internal.read.TextSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.ReadFailures;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The rows of a DataFrame's partition. Errors name a row by its first field, as it has no line. */
public class FrameRows extends RowCursor {
  private static final byte SPARSE = 0;

  private final Iterator<InternalRow> rows;
  private final String table;
  private final FrameColumn[][] fields;
  private final @Nullable FileFormat files;
  private InternalRow current = new GenericInternalRow(0);
  private UTF8String fileUri = UTF8String.EMPTY_UTF8;
  private String file;
  private float[] floats = {};

  public FrameRows(
      Iterator<InternalRow> rows,
      String table,
      FrameColumn[][] fields,
      @Nullable FileFormat files) {
    this.files = files;
    this.rows = rows;
    this.table = table;
    this.fields = fields;
    this.file = table;
  }

  @Override
  public boolean next() {
    try {
      if (!rows.hasNext()) {
        return false;
      }
      current = rows.next();
      return true;
    } catch (Exception e) {
      // Spark does not declare its checked exceptions. One from a user's DataFrame is passed on.
      if (files == null || TaskContext.get().isInterrupted()) {
        throw e;
      }
      throw ReadFailures.of(file(), files, e);
    }
  }

  /** The current row, in which at least this column is set. */
  protected InternalRow rowWith(FrameColumn column) {
    return current;
  }

  @Override
  public boolean id(int field, Id out) {
    FrameColumn column = fields[field][0];
    InternalRow row = rowWith(column);
    if (column.kind() == FrameColumn.Kind.STRING) {
      return !row.isNullAt(column.ordinal()) && textId(column, row, out);
    }
    if (column.isMissing(row, column.ordinal())) {
      return false;
    }
    check(column, row, column.ordinal(), column.readId(row, out));
    return true;
  }

  private boolean textId(FrameColumn column, InternalRow row, Id out) {
    UTF8String text = row.getUTF8String(column.ordinal());
    int length = text.numBytes();
    check(column, row, column.ordinal(), length > Id.MAX_BYTES ? TOO_LONG : null);
    if (text.getBaseObject() instanceof byte[] bytes) {
      int start = (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET);
      out.setSpelling(bytes, start, start + length);
    } else {
      out.setSpelling(text.getBytes(), 0, length);
    }
    return length > 0;
  }

  @Override
  public void numbers(int field, NumberSink out) {
    for (FrameColumn column : fields[field]) {
      numbers(column, out);
    }
  }

  protected void numbers(FrameColumn column, NumberSink out) {
    InternalRow row = rowWith(column);
    int at = column.ordinal();
    if (column.shape() == FrameColumn.Shape.SCALAR) {
      number(column, row, at, out);
    } else if (row.isNullAt(at)) {
      check(column, row, at, out.acceptMissingArray());
    } else if (column.shape() == FrameColumn.Shape.ARRAY) {
      array(column, row.getArray(at), out);
    } else {
      vector(column, row.getStruct(at, 4), out);
    }
  }

  /** The error for a column's value, or for an element if it is an array. */
  protected final BadInputException elementFault(FrameColumn column, int element, String problem) {
    InternalRow row = rowWith(column);
    String value =
        column.isArray() ? column.show(row.getArray(column.ordinal()), element) : column.show(row);
    return valueFault(column.name(), value, problem);
  }

  private void number(FrameColumn column, SpecializedGetters values, int at, NumberSink out) {
    String problem = values.isNullAt(at) ? out.acceptMissing() : column.readNumber(values, at, out);
    check(column, values, at, problem);
  }

  private void array(FrameColumn column, ArrayData array, NumberSink out) {
    int count = checkedLength(column, array.numElements());
    if (column.kind() == FrameColumn.Kind.FLOAT
        && copyFloats(array, count)
        && out.acceptFloats(floats, count)) {
      return;
    }
    for (int i = 0; i < count; i++) {
      number(column, array, i, out);
    }
  }

  // Not toFloatArray, which allocates, and misreads dictionary pages before Spark 3.5.2.
  private boolean copyFloats(ArrayData array, int count) {
    float[] values = floats.length < count ? new float[count] : floats;
    floats = values;
    for (int i = 0; i < count; i++) {
      if (array.isNullAt(i)) {
        return false;
      }
      values[i] = array.getFloat(i);
    }
    return true;
  }

  private void vector(FrameColumn column, InternalRow vector, NumberSink out) {
    boolean sparse = vector.getByte(0) == SPARSE;
    if (vector.isNullAt(3) || (sparse && (vector.isNullAt(1) || vector.isNullAt(2)))) {
      throw fault(column.name(), null, "the vector lacks its size, indices or values");
    }
    ArrayData values = vector.getArray(3);
    if (!sparse) {
      array(column, values, out);
      return;
    }
    ArrayData indices = vector.getArray(2);
    int size = checkedLength(column, vector.getInt(1));
    int stored = Math.min(indices.numElements(), values.numElements());
    int used = 0;
    for (int i = 0; i < size; i++) {
      if (used < stored && indices.getInt(used) == i) {
        number(column, values, used++, out);
      } else {
        String problem = out.acceptReal(0);
        if (problem != null) {
          throw valueFault(column.name(), "0", problem);
        }
      }
    }
    if (used < Math.max(indices.numElements(), values.numElements())) {
      throw fault(column.name(), null, "the sparse vector's indices do not ascend within its size");
    }
  }

  private int checkedLength(FrameColumn column, int length) {
    if (length > VectorParser.MAX_VALUES) {
      throw valueFault(column.name(), null, VectorParser.TOO_MANY_VALUES);
    }
    return length;
  }

  @Override
  public void texts(int field, TextSink out) {
    for (FrameColumn column : fields[field]) {
      InternalRow row = rowWith(column);
      if (column.shape() == FrameColumn.Shape.SCALAR || row.isNullAt(column.ordinal())) {
        text(column, row, column.ordinal(), out);
      } else {
        ArrayData array = row.getArray(column.ordinal());
        for (int i = 0, count = checkedLength(column, array.numElements()); i < count; i++) {
          text(column, array, i, out);
        }
      }
    }
  }

  private void text(FrameColumn column, SpecializedGetters values, int at, TextSink out) {
    if (column.isMissing(values, at)) {
      check(column, values, at, out.acceptMissing());
    } else {
      byte[] text = column.spelling(values, at);
      check(column, values, at, out.accept(text, 0, text.length));
    }
  }

  @Override
  public boolean time(int field, Moment out) {
    FrameColumn column = fields[field][0];
    InternalRow row = rowWith(column);
    if (column.isMissing(row, column.ordinal())) {
      return false;
    }
    check(column, row, column.ordinal(), column.readTime(row, out));
    return true;
  }

  private void check(
      FrameColumn column, SpecializedGetters values, int at, @Nullable String problem) {
    if (problem != null) {
      throw valueFault(column.name(), column.show(values, at), problem);
    }
  }

  // What input_file_name() reads, without its cost per row or its limit of one source per plan.
  @Override
  public String file() {
    UTF8String uri = InputFileBlockHolder.getInputFilePath();
    if (!uri.equals(fileUri)) {
      fileUri = uri;
      file = uri.numBytes() == 0 ? table : InputFiles.nameOfUri(uri.toString());
    }
    return file;
  }

  @Override
  public BadInputException error(int field, String problem) {
    return fault(fields[field][0].name(), show(fields[field][0]), problem);
  }

  private @Nullable String show(FrameColumn column) {
    return column.show(rowWith(column));
  }

  @Override
  protected String where() {
    FrameColumn key = fields[0][0];
    String value = show(key);
    return value == null ? file() : file() + ", where " + key.name() + " is " + Rows.quote(value);
  }

  @Override
  protected String rowText() {
    return Arrays.stream(fields)
        .flatMap(Arrays::stream)
        .distinct()
        .map(column -> column.name() + "=" + show(column))
        .collect(Collectors.joining(", "));
  }

  @Override
  public void close() {
    if (rows instanceof Closeable records) {
      try {
        records.close();
      } catch (IOException e) {
        throw InputFiles.unreadable(file, e);
      }
    }
  }
}
