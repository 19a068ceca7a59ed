package io.graphfeed.preprocess.internal.read.columnar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.frame.FrameColumn;
import io.graphfeed.preprocess.internal.read.frame.NonSparkType;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The footer of a Parquet file, with the logical types that Spark lacks taken out of its schema.
 * That is done on the raw footer, since Spark 3.5's Parquet library fails on a type that is newer.
 *
 * @param leaves what was taken from each leaf of the schema, by its number
 */
record ParquetFooter(
    ParquetMetadata metadata,
    Map<Integer, NonSparkType> leaves,
    boolean sparkCanOpen,
    boolean encrypted)
    implements ColumnarFooter {
  private static final int TAIL_BYTES = 8;

  static ParquetFooter read(Configuration conf, InputFiles.File file) throws IOException {
    FileMetaData raw = readRaw(conf, file);
    if (raw == null || raw.isSetEncryption_algorithm()) {
      // The library decrypts the footer, or says what is wrong with it.
      try (ParquetFileReader reader =
          ParquetFileReader.open(
              HadoopInputFile.fromPath(new Path(file.path()), conf),
              HadoopReadOptions.builder(conf, new Path(file.path())).build())) {
        return new ParquetFooter(reader.getFooter(), Map.of(), true, true);
      }
    }
    Map<Integer, NonSparkType> leaves = new HashMap<>();
    boolean known = true;
    int leaf = 0;
    for (SchemaElement element : raw.getSchema().subList(1, raw.getSchemaSize())) {
      known &= !isUnknown(element);
      NonSparkType foreign = foreignType(element);
      if (foreign != null) {
        element.unsetLogicalType();
        element.unsetConverted_type();
        element.unsetPrecision();
        element.unsetScale();
      }
      if (element.isSetType()) {
        if (foreign != null) {
          leaves.put(leaf, foreign);
        }
        leaf++;
      }
    }
    return new ParquetFooter(
        new ParquetMetadataConverter(conf).fromParquetMetadata(raw), leaves, known, false);
  }

  private static @Nullable FileMetaData readRaw(Configuration conf, InputFiles.File file)
      throws IOException {
    try (FSDataInputStream in = file.open(conf)) {
      in.seek(Math.max(0, file.bytes() - TAIL_BYTES));
      long start =
          file.bytes() - TAIL_BYTES - Integer.toUnsignedLong(Integer.reverseBytes(in.readInt()));
      if (!new String(in.readNBytes(4), ISO_8859_1).equals("PAR1") || start < 0) {
        return null;
      }
      in.seek(start);
      return Util.readFileMetaData(new BufferedInputStream(in, 1 << 16));
    }
  }

  private static boolean isUnknown(SchemaElement element) {
    return element.isSetLogicalType() && !element.getLogicalType().isSet();
  }

  private static @Nullable NonSparkType foreignType(SchemaElement element) {
    LogicalType type = element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
    ConvertedType older = element.getConverted_type();
    if (type.isSetDECIMAL() || older == ConvertedType.DECIMAL) {
      int precision = type.isSetDECIMAL() ? type.getDECIMAL().precision : element.precision;
      int scale = type.isSetDECIMAL() ? type.getDECIMAL().scale : element.scale;
      String name = "decimal(%d,%d)".formatted(precision, scale);
      return precision > DecimalType.MAX_PRECISION()
          ? new NonSparkType(name, FrameColumn.Kind.WIDE_DECIMAL, scale)
          : null;
    }
    if (type.isSetTIMESTAMP() && type.getTIMESTAMP().unit.isSetNANOS()) {
      String name = "timestamp(nanos,%b)".formatted(type.getTIMESTAMP().isAdjustedToUTC);
      return new NonSparkType(name, FrameColumn.Kind.NANOS, 0);
    }
    if (type.isSetTIME()) {
      TimeUnit unit = type.getTIME().unit;
      return timeOfDay(unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9);
    }
    if (older == ConvertedType.TIME_MILLIS || older == ConvertedType.TIME_MICROS) {
      return timeOfDay(older == ConvertedType.TIME_MILLIS ? 3 : 6);
    }
    if (type.isSetUUID()) {
      return new NonSparkType("uuid", FrameColumn.Kind.UUID, 0);
    }
    // Spark 3.5's Parquet library does not know Float16, the only logical type of two bytes.
    if (element.isSetLogicalType()
        && !type.isSetUNKNOWN()
        && element.getType() == org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY
        && element.getType_length() == Short.BYTES) {
      return new NonSparkType("float16", FrameColumn.Kind.HALF, 0);
    }
    return isUnknown(element) ? NonSparkType.unreadable("unknown to this Spark") : null;
  }

  private static NonSparkType timeOfDay(int digits) {
    return new NonSparkType("time(" + digits + ")", FrameColumn.Kind.TIME_OF_DAY, digits);
  }

  MessageType fileSchema() {
    return metadata.getFileMetaData().getSchema();
  }

  @Override
  public boolean hasRows() {
    return metadata.getBlocks().stream().anyMatch(group -> group.getRowCount() > 0);
  }

  @Override
  public List<String> pandasIndex() {
    String note = metadata.getFileMetaData().getKeyValueMetaData().getOrDefault("pandas", "{}");
    List<String> names = new ArrayList<>();
    try {
      // A range of row numbers is an object here, and has no column.
      new ObjectMapper().readTree(note).path("index_columns").forEach(c -> names.add(c.asText()));
    } catch (IOException e) {
      return List.of();
    }
    return names.stream()
        .filter(fileSchema()::containsField)
        .filter(name -> !name.startsWith("__index_level_"))
        .toList();
  }

  @Override
  public Map<String, String> types() {
    Map<String, String> types = new HashMap<>();
    List<ColumnDescriptor> all = fileSchema().getColumns();
    for (int i = 0; i < all.size(); i++) {
      ColumnDescriptor leaf = all.get(i);
      NonSparkType foreign = leaves.get(i);
      String type = foreign == null ? describe(leaf) : foreign.name();
      types.merge(
          leaf.getPath()[0],
          "array of ".repeat(leaf.getMaxRepetitionLevel()) + type,
          (a, b) -> a + ", " + b);
    }
    return types;
  }

  private static String describe(ColumnDescriptor leaf) {
    LogicalTypeAnnotation meaning = leaf.getPrimitiveType().getLogicalTypeAnnotation();
    boolean implied =
        meaning == null
            || (meaning instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
                && integer.isSigned()
                && integer.getBitWidth() >= Integer.SIZE);
    Object type = implied ? leaf.getPrimitiveType().getPrimitiveTypeName() : meaning;
    return String.valueOf(type).toLowerCase(Locale.ROOT);
  }

  @Override
  public Map<String, Size> sizes() {
    Map<String, Size> largest = new HashMap<>();
    // Even a column's size can need a key, which the user may have for other columns only.
    for (BlockMetaData group : encrypted ? List.<BlockMetaData>of() : metadata.getBlocks()) {
      Map<String, Size> sizes = new HashMap<>();
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        long bytes = chunk.getValueCount() * Size.VALUE_BYTES + chunk.getTotalUncompressedSize();
        Size size = new Size(bytes / Math.max(1, group.getRowCount()), chunk.getTotalSize());
        sizes.merge(chunk.getPath().toArray()[0], size, Size::plus);
      }
      sizes.forEach((column, size) -> largest.merge(column, size, Size::max));
    }
    return largest;
  }

  @Override
  public StructType schema(SQLConf settings) {
    List<ColumnDescriptor> all = fileSchema().getColumns();
    Map<String, NonSparkType> foreign = new HashMap<>();
    leaves.forEach((leaf, type) -> foreign.put(all.get(leaf).getPath()[0], type));
    Map<String, String> types = types();
    ParquetToSparkSchemaConverter converter = new ParquetToSparkSchemaConverter(settings);
    List<StructField> fields = new ArrayList<>();
    for (Type column : fileSchema().getFields()) {
      String name = column.getName();
      NonSparkType own = foreign.get(name);
      DataType type = DataTypes.BinaryType;
      try {
        type = converter.convert(new MessageType("alone", column)).fields()[0].dataType();
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare.
        own = NonSparkType.unreadable("");
      }
      Metadata note =
          own == null ? Metadata.empty() : own.named(types.getOrDefault(name, "")).toMetadata();
      fields.add(new StructField(name, type, true, note));
    }
    return new StructType(fields.toArray(StructField[]::new));
  }
}
