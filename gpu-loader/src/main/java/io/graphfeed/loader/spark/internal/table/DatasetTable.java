package io.graphfeed.loader.spark.internal.table;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table with the columns that it had when it was defined. Each query opens its dataset anew. */
record DatasetTable(StructType schema, Map<String, String> options) implements SupportsRead {
  @Override
  public String name() {
    CaseInsensitiveStringMap named = new CaseInsensitiveStringMap(options);
    return "%s %s of %s".formatted(GraphFeedSource.NAME, named.get("table"), named.get("path"));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ofQuery) {
    return new ColumnPruning(
        TablePlan.of(TableOptions.of(options, ofQuery.asCaseSensitiveMap())), schema);
  }
}
