package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A writer commits to a table between a job's two reads of it. */
class TableVersionsTest {
  private static final String ROW = "select 1 s, 2 d";

  private final SparkSession spark = Fixtures.spark().newSession();
  @TempDir Path temp;

  @Test
  void aJobReadsOneVersionOfAnIcebergTable() {
    spark.conf().set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog");
    spark.conf().set("spark.sql.catalog.ice.type", "hadoop");
    spark.conf().set("spark.sql.catalog.ice.warehouse", temp.resolve("ice").toString());
    spark.sql("create table ice.db.t using iceberg as " + ROW);
    check(() -> spark.table("ice.db.t"), () -> spark.sql("insert into ice.db.t " + ROW));
  }

  @Test
  void aJobReadsOneVersionOfADeltaTable() {
    // The shared session cannot take Delta's extension.
    spark.conf().set("spark.databricks.delta.requiredSparkConfsCheck.enabled", false);
    spark.conf().set("spark.databricks.delta.snapshotPartitions", 1);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    String path = temp.resolve("delta").toString();
    Runnable append = () -> spark.sql(ROW).write().format("delta").mode("append").save(path);
    append.run();
    check(() -> spark.read().format("delta").load(path), append);
  }

  private void check(Supplier<Dataset<Row>> table, Runnable append) {
    AtomicBoolean appended = new AtomicBoolean();
    try (GraphDataset data =
        Preprocess.with(spark)
            .edges("n:a:n", table.get(), e -> e)
            .edges("n:b:n", table.get().where("s > 0"), e -> e)
            .nodes("n", 3)
            .onProgress(
                stage -> {
                  if (stage.equals("Reading edges of n:b:n") && !appended.getAndSet(true)) {
                    append.run();
                  }
                })
            .writeTo(temp.resolve("out"))
            .open()) {
      assertThat(appended).isTrue();
      assertThat(Fixtures.edges(data)).containsExactly("1>2", "1>2");
    }
  }
}
