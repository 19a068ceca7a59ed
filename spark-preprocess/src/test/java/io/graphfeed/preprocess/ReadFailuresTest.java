package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.file.StrictSparkReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadFailuresTest {
  /** Local files that the driver can open, and that fail in tasks as their names say. */
  public static final class Failing extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("failing:///");
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer) throws IOException {
      if (TaskContext.get() == null) {
        return super.open(path, buffer);
      }
      throw switch (path.getName()) {
        case "denied" -> new AccessDeniedException(path.toString());
        case "timeout" -> new SocketTimeoutException();
        case "memory" -> new IOException(new OutOfMemoryError("Java heap space"));
        default -> new IOException("Input/output error");
      };
    }
  }

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({
    "denied, src, permission to read it is denied",
    "timeout, src, the network or storage failed",
    "disk, src, the network or storage failed",
    "memory, src, raise --memory",
    "denied, nanos, permission to read it is denied",
    "timeout, nanos, the network or storage failed",
    "denied, text, permission to read it is denied",
    "timeout, text, the network or storage failed"
  })
  void aSoundFileIsNotCalledDamaged(String name, String column, String cause) throws IOException {
    Path file = temp.resolve(name);
    if (column.equals("text")) {
      Files.writeString(file, "text,x\n1,2\n");
    } else {
      try (InputStream in = getClass().getResourceAsStream("/parquet/types.parquet")) {
        Files.copy(in, file);
      }
    }
    SparkSession spark = Fixtures.spark().newSession();
    spark.conf().set("fs.failing.impl", Failing.class.getName());
    assertThatThrownBy(
            () ->
                new Tables(temp, 1000)
                    .read(FileTable.at("failing:" + file).source(spark), Field.id(column)))
        .hasMessageContainingAll(file + ": ", cause)
        .hasMessageNotContaining("damaged");
  }

  // RAPIDS takes these settings from the scan's session, and ignores the read's options.
  @Test
  void aScanBelongsToAStrictSessionAndTheUsersStaysLenient() {
    SparkSession spark = Fixtures.spark().newSession();
    spark.conf().set("spark.sql.files.ignoreCorruptFiles", true);
    spark.conf().set("spark.sql.files.ignoreMissingFiles", true);
    spark.conf().set("fs.own.setting", "kept");
    Dataset<Row> frame =
        StrictSparkReader.load(spark, reader -> reader.schema("a int").parquet(temp.toString()));
    LogicalRelation leaf = (LogicalRelation) frame.queryExecution().optimizedPlan();
    SparkSession scans = ((HadoopFsRelation) leaf.relation()).sparkSession();
    assertThat(scans.conf().get("spark.sql.files.ignoreCorruptFiles")).isEqualTo("false");
    assertThat(scans.conf().get("spark.sql.files.ignoreMissingFiles")).isEqualTo("false");
    assertThat(scans.conf().get("fs.own.setting")).isEqualTo("kept");
    assertThat(frame.sparkSession()).isSameAs(spark);
    assertThat(spark.conf().get("spark.sql.files.ignoreCorruptFiles")).isEqualTo("true");
  }
}
