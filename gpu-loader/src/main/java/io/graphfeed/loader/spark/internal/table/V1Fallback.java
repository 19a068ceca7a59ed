package io.graphfeed.loader.spark.internal.table;

import io.graphfeed.dataset.InvalidOptionException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Serves Spark's older data source API, which any version uses to attempt a write, and 3.5 for a
 * table in its catalog. The few methods of Scala's map used here are the same in 2.12 and 2.13.
 */
public abstract class V1Fallback implements RelationProvider, CreatableRelationProvider {
  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> options,
      Dataset<Row> rows) {
    throw new InvalidOptionException(
        "graphfeed's tables are read-only; write a dataset with 'graphfeed preprocess'");
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, scala.collection.immutable.Map<String, String> options) {
    Map<String, String> copy = new HashMap<>();
    for (Iterator<Tuple2<String, String>> all = options.iterator(); all.hasNext(); ) {
      Tuple2<String, String> option = all.next();
      copy.put(option._1(), option._2());
    }
    return new Relation(context, context.read().format(GraphFeedSource.NAME).options(copy).load());
  }

  private static final class Relation extends BaseRelation implements PrunedScan {
    private final SQLContext context;
    private final Dataset<Row> table;

    Relation(SQLContext context, Dataset<Row> table) {
      this.context = context;
      this.table = table;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return table.schema();
    }

    @Override
    public boolean needConversion() {
      return false;
    }

    // With no conversion, Spark takes these for its internal rows.
    @Override
    @SuppressWarnings("unchecked")
    public RDD<Row> buildScan(String[] columns) {
      String[] quoted =
          Arrays.stream(columns)
              .map(name -> "`" + name.replace("`", "``") + "`")
              .toArray(String[]::new);
      return (RDD<Row>) (RDD<?>) table.selectExpr(quoted).queryExecution().toRdd();
    }
  }
}
