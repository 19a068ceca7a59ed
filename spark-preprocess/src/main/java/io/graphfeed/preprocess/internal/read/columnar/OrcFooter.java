package io.graphfeed.preprocess.internal.read.columnar;

import io.graphfeed.preprocess.internal.read.file.InputFiles;
import io.graphfeed.preprocess.internal.read.frame.NonSparkType;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The column types and sizes that an ORC file declares. */
record OrcFooter(TypeDescription columns, Map<String, String> types, Map<String, Size> sizes)
    implements ColumnarFooter {

  static OrcFooter read(Configuration conf, InputFiles.File file) throws IOException {
    Map<String, String> types = new HashMap<>();
    Map<String, Size> sizes = new HashMap<>();
    try (Reader reader = OrcFile.createReader(new Path(file.path()), OrcFile.readerOptions(conf))) {
      TypeDescription schema = reader.getSchema();
      ColumnStatistics[] statistics = reader.getStatistics();
      for (int i = 0; i < schema.getFieldNames().size(); i++) {
        TypeDescription column = schema.getChildren().get(i);
        long bytes = 0;
        for (int id = column.getId(); id <= column.getMaximumId() && id < statistics.length; id++) {
          bytes += statistics[id].getNumberOfValues() * Size.VALUE_BYTES;
          bytes += statistics[id] instanceof StringColumnStatistics text ? text.getSum() : 0;
        }
        String name = schema.getFieldNames().get(i);
        types.put(name, column.toString());
        sizes.put(name, new Size(bytes / Math.max(1, reader.getNumberOfRows()), 0));
      }
      return new OrcFooter(schema, types, sizes);
    }
  }

  @Override
  public StructType schema(SQLConf settings) {
    StructField[] fields = new StructField[columns.getFieldNames().size()];
    for (int i = 0; i < fields.length; i++) {
      String name = columns.getFieldNames().get(i);
      TypeDescription type = columns.getChildren().get(i);
      try {
        TypeDescription alone = TypeDescription.createStruct().addField(name, type.clone());
        fields[i] = OrcUtils.toCatalystSchema(alone).fields()[0];
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare.
        fields[i] =
            new StructField(
                name,
                DataTypes.BinaryType,
                true,
                NonSparkType.unreadable(type.toString()).toMetadata());
      }
    }
    return new StructType(fields);
  }
}
