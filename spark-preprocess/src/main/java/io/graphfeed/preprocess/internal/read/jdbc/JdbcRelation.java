package io.graphfeed.preprocess.internal.read.jdbc;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A database's rows as Spark sees them. One task reads them, and only the columns that are used.
 */
public final class JdbcRelation extends BaseRelation implements PrunedScan {
  private final SQLContext session;
  private final JdbcQuery query;
  private final List<JdbcColumn> columns;

  private JdbcRelation(SQLContext session, JdbcQuery query) {
    this.session = session;
    this.query = query;
    this.columns = query.columns();
  }

  public static Dataset<Row> read(SparkSession spark, JdbcQuery query) {
    return spark.sqlContext().baseRelationToDataFrame(new JdbcRelation(spark.sqlContext(), query));
  }

  @Override
  public SQLContext sqlContext() {
    return session;
  }

  @Override
  public StructType schema() {
    return DataTypes.createStructType(columns.stream().map(JdbcColumn::field).toList());
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  // With no conversion, Spark takes its internal rows under this signature.
  @Override
  @SuppressWarnings("unchecked")
  public RDD<Row> buildScan(String[] names) {
    JdbcQuery source = query;
    List<JdbcColumn> chosen =
        Stream.of(names).map(name -> columns.get(schema().fieldIndex(name))).toList();
    JavaRDD<?> rows =
        JavaSparkContext.fromSparkContext(session.sparkContext())
            .parallelize(List.of(0), 1)
            .flatMap(only -> new JdbcRows(source, chosen));
    return (RDD<Row>) rows.rdd();
  }

  /** So that two entries are known to read one table. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JdbcRelation relation && relation.query.equals(query);
  }

  @Override
  public int hashCode() {
    return query.from().hashCode();
  }

  @Override
  public String toString() {
    return query.name() + " at " + query.login();
  }
}
