package io.graphfeed.loader.spark.internal.table;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The data source that Spark finds by the name {@code graphfeed}. */
public final class GraphFeedSource extends V1Fallback implements TableProvider, DataSourceRegister {
  static final String NAME = "graphfeed";

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return TablePlan.of(TableOptions.of(options.asCaseSensitiveMap(), Map.of())).schema();
  }

  /** So that a write reaches its refusal, and does not first fail to open a dataset at its path. */
  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new DatasetTable(schema, options);
  }
}
