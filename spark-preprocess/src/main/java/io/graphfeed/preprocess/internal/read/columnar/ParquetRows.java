package io.graphfeed.preprocess.internal.read.columnar;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.file.FileFormat;
import io.graphfeed.preprocess.internal.read.file.FileSplit;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.file.ReadFailures;
import io.graphfeed.preprocess.internal.read.frame.FrameColumn;
import io.graphfeed.preprocess.internal.read.frame.FrameRows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Reads ids and numbers straight from the pages of a Parquet file, where Spark's scan would copy
 * each value twice. Anything else about a row goes through Spark's values, as for any frame.
 */
final class ParquetRows extends FrameRows {
  private static final Map<String, DataType> TYPES =
      Map.of(
          "int32", DataTypes.IntegerType,
          "int64", DataTypes.LongType,
          "float", DataTypes.FloatType,
          "double", DataTypes.DoubleType);

  private final FrameColumn[][] fields;
  private final String file;
  private final ParquetRowGroups groups;
  private final List<ColumnDescriptor> leaves;
  private final ParquetColumnReader[] readers;
  private final GenericInternalRow values;
  private float[] floats = {};
  private long left;

  /** {@code type} is the column's in the footer. */
  static boolean reads(StructField column, String type) {
    return column.dataType() instanceof ArrayType list
        ? list.elementType().equals(TYPES.get(type.replaceFirst("^array of ", "")))
        : column.dataType().equals(type.equals("string") ? DataTypes.StringType : TYPES.get(type));
  }

  /** {@code names} are the chosen columns, by their ordinal. */
  ParquetRows(Configuration conf, FileSplit split, List<String> names, FrameColumn[][] fields)
      throws IOException {
    super(Collections.emptyIterator(), split.file().name(), fields, FileFormat.PARQUET);
    this.fields = fields;
    file = split.file().name();
    ParquetFooter footer = ParquetFooter.read(conf, split.file());
    Map<String, ColumnDescriptor> byName = new HashMap<>();
    footer.fileSchema().getColumns().forEach(leaf -> byName.put(leaf.getPath()[0], leaf));
    leaves = names.stream().map(name -> requireNonNull(byName.get(name), name)).toList();
    readers = new ParquetColumnReader[leaves.size()];
    values = new GenericInternalRow(leaves.size());
    groups = new ParquetRowGroups(conf, split, footer, leaves.size());
  }

  @Override
  public boolean next() {
    try {
      if (left == 0 && !nextGroup()) {
        return false;
      }
      left--;
      for (ParquetColumnReader reader : readers) {
        reader.next();
      }
      return true;
    } catch (IOException | RuntimeException e) {
      TaskContext.get().killTaskIfInterrupted();
      throw ReadFailures.of(file, FileFormat.PARQUET, e);
    }
  }

  private boolean nextGroup() throws IOException {
    if (!groups.hasNext()) {
      return false;
    }
    PageReadStore pages = groups.next();
    left = pages.getRowCount();
    for (int i = 0; i < readers.length; i++) {
      readers[i] = new ParquetColumnReader(leaves.get(i), pages.getPageReader(leaves.get(i)));
    }
    return true;
  }

  @Override
  public boolean id(int field, Id out) {
    FrameColumn column = fields[field][0];
    ParquetColumnReader value = readers[column.ordinal()];
    if (value.isNull) {
      return false;
    }
    if (column.kind() == FrameColumn.Kind.STRING && value.length <= Id.MAX_BYTES) {
      out.setSpelling(value.bytes, value.start, value.start + value.length);
      return value.length > 0;
    }
    if (column.kind() == FrameColumn.Kind.LONG || column.kind() == FrameColumn.Kind.INT) {
      out.setNumber(value.bits(0));
      return true;
    }
    return super.id(field, out);
  }

  @Override
  protected void numbers(FrameColumn column, NumberSink out) {
    ParquetColumnReader value = readers[column.ordinal()];
    if (value.isNull
        || column.kind() == FrameColumn.Kind.STRING
        || !value.nullElements.isEmpty()
        || value.elements() > VectorParser.MAX_VALUES) {
      super.numbers(column, out);
    } else if (!(column.isArray()
        && column.kind() == FrameColumn.Kind.FLOAT
        && passFloats(value, out))) {
      for (int i = 0, count = value.elements(); i < count; i++) {
        String problem = pass(column.kind(), value.bits(i), out);
        if (problem != null) {
          throw elementFault(column, i, problem);
        }
      }
    }
  }

  private boolean passFloats(ParquetColumnReader list, NumberSink out) {
    int count = list.elements();
    floats = floats.length < count ? new float[count] : floats;
    ByteBuffer.wrap(list.bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asFloatBuffer()
        .get(floats, 0, count);
    return out.acceptFloats(floats, count);
  }

  private static @Nullable String pass(FrameColumn.Kind kind, long bits, NumberSink out) {
    return switch (kind) {
      case FLOAT -> out.acceptReal(Float.intBitsToFloat((int) bits));
      case DOUBLE -> out.acceptReal(Double.longBitsToDouble(bits));
      default -> out.acceptInteger(bits);
    };
  }

  @Override
  protected InternalRow rowWith(FrameColumn column) {
    ParquetColumnReader value = readers[column.ordinal()];
    values.update(
        column.ordinal(), value == null || value.isNull ? null : sparkValue(column, value));
    return values;
  }

  private static Object sparkValue(FrameColumn column, ParquetColumnReader value) {
    if (column.kind() == FrameColumn.Kind.STRING) {
      return UTF8String.fromBytes(value.bytes, value.start, value.length);
    }
    if (!column.isArray()) {
      return boxed(column.kind(), value.bits(0));
    }
    @Nullable Object[] elements = new Object[value.elements()];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = value.nullElements.get(i) ? null : boxed(column.kind(), value.bits(i));
    }
    return new GenericArrayData(elements);
  }

  private static Object boxed(FrameColumn.Kind kind, long bits) {
    return switch (kind) {
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case INT -> (int) bits;
      default -> bits;
    };
  }

  @Override
  public String file() {
    return file;
  }

  @Override
  public void close() {
    try {
      groups.close();
    } catch (IOException e) {
      throw InputFiles.unreadable(file, e);
    }
  }
}
