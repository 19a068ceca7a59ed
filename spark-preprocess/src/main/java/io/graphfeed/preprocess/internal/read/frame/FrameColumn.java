package io.graphfeed.preprocess.internal.read.frame;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Float16;
import io.graphfeed.preprocess.internal.read.NumberParser;
import io.graphfeed.preprocess.internal.read.NumberSink;
import io.graphfeed.preprocess.internal.read.VectorParser;
import io.graphfeed.preprocess.internal.read.WholeFloats;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** Reads the values of a DataFrame's column, or the elements of its arrays or vectors. */
public record FrameColumn(
    String name, int ordinal, Shape shape, Kind kind, DataType type, int scale)
    implements Serializable {

  enum Shape {
    SCALAR,
    ARRAY,
    /** Spark ML's, dense or sparse. */
    VECTOR
  }

  public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    DATE,
    TIMESTAMP,
    // The rest are Parquet's, which arrive as raw values.
    HALF,
    NANOS,
    TIME_OF_DAY,
    UUID,
    WIDE_DECIMAL
  }

  // Spark ML's vector is known by its struct, so that spark-mllib need not be installed.
  private static final String VECTOR =
      "struct<type:tinyint,size:int,indices:array<int>,values:array<double>>";
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final Set<Kind> NOT_NUMBERS =
      Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.NANOS, Kind.TIME_OF_DAY, Kind.UUID);
  private static final Set<Kind> NOT_TIMES = Set.of(Kind.BOOLEAN, Kind.TIME_OF_DAY, Kind.UUID);

  /** Null if the type cannot be read. */
  static @Nullable FrameColumn of(StructField field, int ordinal) {
    DataType whole =
        field.dataType() instanceof UserDefinedType<?> own ? own.sqlType() : field.dataType();
    NonSparkType foreign = NonSparkType.of(field);
    if (foreign == null && whole.catalogString().equals(VECTOR)) {
      return new FrameColumn(field.name(), ordinal, Shape.VECTOR, Kind.DOUBLE, whole, 0);
    }
    DataType type = whole instanceof ArrayType array ? array.elementType() : whole;
    boolean raw = type instanceof BinaryType || kindOf(type) != null;
    Kind kind = foreign == null ? kindOf(type) : raw ? foreign.kind() : null;
    int scale = foreign == null ? 0 : foreign.scale();
    Shape shape = whole instanceof ArrayType ? Shape.ARRAY : Shape.SCALAR;
    return kind == null ? null : new FrameColumn(field.name(), ordinal, shape, kind, type, scale);
  }

  private static @Nullable Kind kindOf(DataType type) {
    // Without a decimal's precision, or a string's length or collation.
    return switch (type.typeName().split("[( ]", 2)[0]) {
      case "boolean" -> Kind.BOOLEAN;
      case "byte" -> Kind.BYTE;
      case "short" -> Kind.SHORT;
      case "integer" -> Kind.INT;
      case "long" -> Kind.LONG;
      case "float" -> Kind.FLOAT;
      case "double" -> Kind.DOUBLE;
      case "decimal" -> Kind.DECIMAL;
      case "string", "char", "varchar", "void" -> Kind.STRING;
      case "date" -> Kind.DATE;
      case "timestamp", "timestamp_ntz" -> Kind.TIMESTAMP;
      default -> null;
    };
  }

  public boolean isArray() {
    return shape == Shape.ARRAY;
  }

  boolean suits(Field.Role role) {
    return switch (role) {
      case ID, REFERENCE, LABEL -> shape == Shape.SCALAR;
      case NUMBERS -> !NOT_NUMBERS.contains(kind);
      case TEXTS -> shape != Shape.VECTOR;
      case TIME -> shape == Shape.SCALAR && !NOT_TIMES.contains(kind);
    };
  }

  /** Whether an id, a text or a time is missing. Not for features, where NaN is a value. */
  boolean isMissing(SpecializedGetters values, int at) {
    return values.isNullAt(at)
        || switch (kind) {
          case STRING -> values.getUTF8String(at).numBytes() == 0;
          case HALF, FLOAT, DOUBLE -> Double.isNaN(real(values, at));
          default -> false;
        };
  }

  /** Reads an id that is not a string. Each read method returns null, or what is wrong. */
  @Nullable String readId(SpecializedGetters row, Id out) {
    switch (kind) {
      case BYTE, SHORT, INT, LONG -> out.setNumber(integer(row, ordinal));
      case HALF, FLOAT, DOUBLE -> {
        double value = real(row, ordinal);
        if (!WholeFloats.isExactInteger(
            value, kind == Kind.HALF ? Short.BYTES : type.defaultSize())) {
          return WholeFloats.INEXACT;
        }
        out.setNumber((long) value);
      }
      default -> {
        byte[] text = spelling(row, ordinal);
        out.setSpelling(text, 0, text.length);
      }
    }
    return null;
  }

  @Nullable String readNumber(SpecializedGetters values, int at, NumberSink out) {
    return switch (kind) {
      case BYTE, SHORT, INT, LONG -> out.acceptInteger(integer(values, at));
      case HALF, FLOAT, DOUBLE -> out.acceptReal(real(values, at));
      case BOOLEAN -> out.acceptInteger(values.getBoolean(at) ? 1 : 0);
      case DECIMAL, WIDE_DECIMAL -> {
        byte[] text = spelling(values, at);
        yield NumberParser.parse(text, 0, text.length, '.', out);
      }
      default -> {
        byte[] text = spelling(values, at);
        if (text.length == 0) {
          yield out.acceptMissing();
        }
        yield shape == Shape.SCALAR && VectorParser.isVector(text, 0, text.length)
            ? VectorParser.parse(text, 0, text.length, '.', out)
            : out.acceptText(text, 0, text.length, '.');
      }
    };
  }

  @Nullable String readTime(SpecializedGetters row, Moment out) {
    switch (kind) {
      case BYTE, SHORT, INT, LONG -> out.set(integer(row, ordinal), false);
      case TIMESTAMP -> out.set(row.getLong(ordinal), true);
      case NANOS -> out.set(Math.floorDiv(row.getLong(ordinal), 1000), true);
      case DATE -> {
        long days = row.getInt(ordinal);
        if (Math.abs(days) > Long.MAX_VALUE / MICROS_PER_DAY) {
          return "is too far from 1970";
        }
        out.set(days * MICROS_PER_DAY, true);
      }
      default -> {
        byte[] text = spelling(row, ordinal);
        return Moment.parse(text, 0, text.length, out) ? null : Moment.NOT_A_TIME;
      }
    }
    return null;
  }

  /** The column's whole value, or null. */
  @Nullable String show(SpecializedGetters row) {
    if (row.isNullAt(ordinal)) {
      return null;
    }
    if (shape == Shape.SCALAR) {
      return show(row, ordinal);
    }
    // A sparse vector shows the values that it stores.
    ArrayData array =
        shape == Shape.ARRAY ? row.getArray(ordinal) : row.getStruct(ordinal, 4).getArray(3);
    return IntStream.range(0, array == null ? 0 : array.numElements())
        .mapToObj(at -> show(array, at))
        .collect(Collectors.joining(", ", "[", "]"));
  }

  @Nullable String show(SpecializedGetters values, int at) {
    return values.isNullAt(at) ? null : new String(spelling(values, at), UTF_8);
  }

  byte[] spelling(SpecializedGetters values, int at) {
    if (kind == Kind.STRING) {
      return values.getUTF8String(at).getBytes();
    }
    Object value =
        switch (kind) {
          case BOOLEAN -> values.getBoolean(at);
          case HALF -> WholeFloats.spelling(real(values, at), Short.BYTES);
          case FLOAT -> WholeFloats.spelling(values.getFloat(at), Float.BYTES);
          case DOUBLE -> WholeFloats.spelling(values.getDouble(at), Double.BYTES);
          case DECIMAL, WIDE_DECIMAL -> decimal(values, at).stripTrailingZeros().toPlainString();
          case DATE -> LocalDate.ofEpochDay(values.getInt(at));
          case TIMESTAMP -> Instant.EPOCH.plus(values.getLong(at), ChronoUnit.MICROS);
          case NANOS -> Instant.EPOCH.plusNanos(values.getLong(at));
          case TIME_OF_DAY -> timeOfDay(values, at);
          case UUID -> uuid(ByteBuffer.wrap(values.getBinary(at)));
          default -> integer(values, at);
        };
    return value.toString().getBytes(US_ASCII);
  }

  private long integer(SpecializedGetters values, int at) {
    return switch (kind) {
      case BYTE -> values.getByte(at);
      case SHORT -> values.getShort(at);
      case INT -> values.getInt(at);
      default -> values.getLong(at);
    };
  }

  private double real(SpecializedGetters values, int at) {
    if (kind == Kind.HALF) {
      byte[] half = values.getBinary(at);
      return Float16.toFloat((short) (half[1] << 8 | (half[0] & 0xFF)));
    }
    return kind == Kind.FLOAT ? values.getFloat(at) : values.getDouble(at);
  }

  private String timeOfDay(SpecializedGetters values, int at) {
    long units = type instanceof IntegerType ? values.getInt(at) : values.getLong(at);
    long nanos = units * (long) Math.pow(10, 9 - scale);
    return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plusNanos(nanos));
  }

  private static UUID uuid(ByteBuffer bytes) {
    return new UUID(bytes.getLong(0), bytes.getLong(Long.BYTES));
  }

  private BigDecimal decimal(SpecializedGetters values, int at) {
    if (kind == Kind.WIDE_DECIMAL) {
      return new BigDecimal(new BigInteger(values.getBinary(at)), scale);
    }
    DecimalType decimal = (DecimalType) type;
    return values.getDecimal(at, decimal.precision(), decimal.scale()).toJavaBigDecimal();
  }
}
