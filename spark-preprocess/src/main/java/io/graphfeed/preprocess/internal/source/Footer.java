package io.graphfeed.preprocess.internal.source;

import io.graphfeed.preprocess.BadInputException;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;

/** The type of each column of a Parquet or ORC file, less details that do not change its values. */
record Footer(Map<String, String> types) {
  static Footer read(Configuration conf, InputFiles.File file, Format format) {
    try {
      Path path = new Path(file.path());
      return new Footer(format == Format.ORC ? orc(conf, path) : parquet(conf, path));
    } catch (IOException | RuntimeException e) {
      throw damaged(file.name(), format, e);
    }
  }

  static BadInputException damaged(String file, Format format, Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof OutOfMemoryError shortage) {
      throw shortage;
    }
    String detail = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new BadInputException(
        file,
        "cannot read it as %s; is it damaged or cut short? (%s: %s)"
            .formatted(
                format == Format.ORC ? "ORC" : "Parquet",
                cause.getClass().getSimpleName(),
                detail.substring(0, Math.min(300, detail.length()))));
  }

  private static Map<String, String> parquet(Configuration conf, Path path) throws IOException {
    ParquetReadOptions schemaOnly =
        HadoopReadOptions.builder(conf)
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();
    Map<String, String> types = new HashMap<>();
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromPath(path, conf), schemaOnly)) {
      for (ColumnDescriptor leaf : reader.getFileMetaData().getSchema().getColumns()) {
        types.merge(leaf.getPath()[0], describe(leaf), (a, b) -> a + ", " + b);
      }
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
    return "array of ".repeat(leaf.getMaxRepetitionLevel())
        + String.valueOf(type).toLowerCase(Locale.ROOT);
  }

  private static Map<String, String> orc(Configuration conf, Path path) throws IOException {
    Map<String, String> types = new HashMap<>();
    try (Reader reader = OrcFile.createReader(path, OrcFile.readerOptions(conf))) {
      TypeDescription schema = reader.getSchema();
      for (int i = 0; i < schema.getFieldNames().size(); i++) {
        types.put(schema.getFieldNames().get(i), schema.getChildren().get(i).toString());
      }
    }
    return types;
  }
}
