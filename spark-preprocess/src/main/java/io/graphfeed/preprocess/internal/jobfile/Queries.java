package io.graphfeed.preprocess.internal.jobfile;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Typos;
import io.graphfeed.dataset.internal.yaml.YamlNode;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Makes the DataFrames for a job file's {@code table:} and {@code sql:} keys. */
final class Queries {
  private Queries() {}

  static Dataset<Row> table(SparkSession spark, YamlNode name) {
    String table = name.text();
    try {
      return spark.table(table);
    } catch (Exception e) {
      // Spark's are checked but undeclared.
      if (e instanceof AnalysisException analysis
          && "TABLE_OR_VIEW_NOT_FOUND".equals(analysis.getErrorClass())) {
        throw name.error(
            "the catalog has no table '%s'%s"
                .formatted(table, Typos.nearest(table, List.of(spark.sqlContext().tableNames()))));
      }
      throw refused(name, e);
    }
  }

  static Dataset<Row> query(SparkSession spark, YamlNode sql) {
    String text = sql.text().strip().replaceFirst(";$", "");
    try {
      ParserInterface parser = spark.sessionState().sqlParser();
      parser.parsePlan(text);
      if (isQuery(parser, text)) {
        return spark.sql(text);
      }
    } catch (Exception e) {
      throw refused(sql, e);
    }
    throw sql.error("only a query, such as SELECT, may stand here; the statement was not run");
  }

  /** Spark runs any other statement as soon as it is given one. Only a query fits in brackets. */
  private static boolean isQuery(ParserInterface parser, String statement) {
    try {
      parser.parseQuery("(" + statement + "\n)");
      return true;
    } catch (ParseException e) {
      return false;
    }
  }

  private static GraphFeedException refused(YamlNode at, Exception cause) {
    // The lines after the first hold the query's plan.
    String reason = String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse("");
    return at.error("Spark cannot read it: " + reason.replaceFirst(";$", ""));
  }
}
