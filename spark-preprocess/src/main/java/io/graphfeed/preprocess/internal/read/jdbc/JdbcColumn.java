package io.graphfeed.preprocess.internal.read.jdbc;

import io.graphfeed.dataset.internal.time.Moment;
import io.graphfeed.preprocess.internal.read.Rows;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column of a result, and how its values become Spark's. */
record JdbcColumn(String name, Kind kind, DataType type, String typeName) implements Serializable {
  // Spark's types are immutable.
  @SuppressWarnings("ImmutableEnumChecker")
  enum Kind {
    BOOLEAN(DataTypes.BooleanType),
    INTEGER(DataTypes.LongType),
    DOUBLE(DataTypes.DoubleType),
    /** This type is for a column that states no precision, or more than Spark's decimals have. */
    DECIMAL(DataTypes.createDecimalType(MAX_DIGITS, 18)),
    DATE(DataTypes.DateType),
    LOCAL_TIMESTAMP(DataTypes.TimestampType),
    ZONED_TIMESTAMP(DataTypes.TimestampType),
    TEXT(DataTypes.StringType),
    BYTES(DataTypes.BinaryType),
    ARRAY(DataTypes.createArrayType(DataTypes.StringType));

    private final DataType type;

    Kind(DataType type) {
      this.type = type;
    }
  }

  private static final int MAX_DIGITS = 38;
  private static final Set<String> PADDED = Set.of("char", "character", "bpchar", "nchar");
  // Microseconds reach a little further. PostgreSQL's "infinity" does not fit.
  private static final int MAX_YEAR = 290_000;

  static JdbcColumn of(ResultSetMetaData result, int at) throws SQLException {
    String typeName = String.valueOf(result.getColumnTypeName(at)).toLowerCase(Locale.ROOT);
    Kind kind =
        switch (result.getColumnType(at)) {
          case Types.BOOLEAN -> Kind.BOOLEAN;
          case Types.BIT -> result.getPrecision(at) > 1 ? Kind.TEXT : Kind.BOOLEAN;
          case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> Kind.INTEGER;
          case Types.BIGINT -> typeName.contains("unsigned") ? Kind.DECIMAL : Kind.INTEGER;
          case Types.REAL, Types.FLOAT, Types.DOUBLE -> Kind.DOUBLE;
          case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
          case Types.DATE -> typeName.equals("year") ? Kind.INTEGER : Kind.DATE;
          case Types.TIMESTAMP ->
              typeName.endsWith("tz") ? Kind.ZONED_TIMESTAMP : Kind.LOCAL_TIMESTAMP;
          case Types.TIMESTAMP_WITH_TIMEZONE -> Kind.ZONED_TIMESTAMP;
          case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
              typeName.equals("uuid") ? Kind.TEXT : Kind.BYTES;
          case Types.ARRAY -> Kind.ARRAY;
          default -> Kind.TEXT;
        };
    int digits = result.getPrecision(at);
    int scale = result.getScale(at);
    boolean stated =
        digits > 0
            && digits <= MAX_DIGITS
            && scale >= 0
            && scale <= digits
            && !typeName.equals("decfloat");
    DataType type =
        kind == Kind.DECIMAL && stated ? DataTypes.createDecimalType(digits, scale) : kind.type;
    return new JdbcColumn(result.getColumnLabel(at), kind, type, typeName);
  }

  StructField field() {
    return DataTypes.createStructField(name, type, true);
  }

  /** The value in Spark's internal form. */
  @Nullable Object read(ResultSet row, int at) throws SQLException {
    Object value = row.getObject(at);
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case BOOLEAN -> row.getBoolean(at);
      case INTEGER -> value instanceof Date ? row.getLong(at) : integer(value);
      case DOUBLE -> number(value).doubleValue();
      case DECIMAL -> decimal(number(value));
      case DATE ->
          Math.toIntExact(Math.floorDiv(micros(row, at, value), TimeUnit.DAYS.toMicros(1)));
      case LOCAL_TIMESTAMP, ZONED_TIMESTAMP -> micros(row, at, value);
      case TEXT -> UTF8String.fromString(text(row.getString(at)));
      case BYTES -> row.getBytes(at);
      case ARRAY -> elements(row.getArray(at).getArray());
    };
  }

  // SQLite lets a column hold values of any type, and its getLong makes 0 of text.
  private Number number(Object value) throws SQLException {
    if (value instanceof Number number) {
      return number;
    }
    throw misfit(value);
  }

  private long integer(Object value) throws SQLException {
    Number number = number(value);
    if (number.doubleValue() != (double) number.longValue()) {
      throw misfit(value);
    }
    return number.longValue();
  }

  private Decimal decimal(Number value) throws SQLException {
    if (!Double.isFinite(value.doubleValue())) {
      throw misfit(value);
    }
    DecimalType bounds = (DecimalType) type;
    BigDecimal exact = new BigDecimal(value.toString());
    BigDecimal stored = exact.setScale(bounds.scale(), RoundingMode.HALF_EVEN);
    if (stored.precision() > bounds.precision()
        || (!type.equals(kind.type) && stored.compareTo(exact) != 0)) {
      throw misfit(value);
    }
    return Decimal.apply(stored, bounds.precision(), bounds.scale());
  }

  private SQLException misfit(Object value) {
    return new SQLException(
        "column '%s' of the type %s holds %s, which cannot be read; cast it in a query"
            .formatted(name, typeName, Rows.quote(value.toString())));
  }

  /** A time with no zone is in UTC, as in every other format. */
  private long micros(ResultSet row, int at, Object value) throws SQLException {
    Moment moment = new Moment();
    if (value instanceof String || value instanceof Number) {
      if (!Moment.parse(value.toString(), moment) || !moment.calendar) {
        throw misfit(value);
      }
      return moment.value;
    }
    OffsetDateTime time =
        switch (kind) {
          case DATE -> row.getObject(at, LocalDate.class).atStartOfDay().atOffset(ZoneOffset.UTC);
          case LOCAL_TIMESTAMP -> row.getObject(at, LocalDateTime.class).atOffset(ZoneOffset.UTC);
          default -> row.getObject(at, OffsetDateTime.class);
        };
    if (Math.abs(time.getYear()) > MAX_YEAR) {
      throw misfit(value);
    }
    return TimeUnit.SECONDS.toMicros(time.toEpochSecond()) + time.getNano() / 1000;
  }

  // The spaces that pad a CHAR are no part of its value, and a VARCHAR that names it lacks them.
  private String text(String value) {
    return PADDED.contains(typeName) ? value.stripTrailing() : value;
  }

  private static String spelling(Object value) {
    return value instanceof BigDecimal decimal
        ? decimal.stripTrailingZeros().toPlainString()
        : value.toString();
  }

  private static GenericArrayData elements(Object array) {
    return new GenericArrayData(
        flat(array)
            .map(one -> one.map(value -> UTF8String.fromString(spelling(value))).orElse(null))
            .toArray());
  }

  private static Stream<Optional<Object>> flat(@Nullable Object value) {
    return value == null || !value.getClass().isArray()
        ? Stream.of(Optional.ofNullable(value))
        : IntStream.range(0, Array.getLength(value))
            .boxed()
            .flatMap(i -> flat(Array.get(value, i)));
  }
}
