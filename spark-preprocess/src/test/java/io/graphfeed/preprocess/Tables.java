package io.graphfeed.preprocess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Spellings;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.rejects.file.RejectFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Reads a source with no pipeline behind it: each row as its values, joined by slashes. */
final class Tables {
  static final List<Field> ENDS = List.of(Field.id("0"), Field.id("1"));

  /**
   * @param rejects the lines of {@code rejects.jsonl}
   */
  record Result(List<String> rows, List<JsonNode> rejects) {
    List<Long> rejectedLines() {
      return rejects.stream().map(reject -> reject.get("line").asLong()).toList();
    }
  }

  private final Path temp;
  private final SparkSession spark;

  Tables(Path temp, int taskRows) {
    this.temp = temp;
    this.spark = Fixtures.spark(taskRows);
  }

  static Field numbers(String... columns) {
    return Field.numbers(List.of(columns));
  }

  static Field texts(String... columns) {
    return Field.texts(List.of(columns));
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }

  TableSource file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  TableSource file(String name, byte[] bytes) throws IOException {
    return at(Files.write(temp.resolve(name), bytes));
  }

  TableSource at(Path path) {
    return FileTable.at(path.toString()).source(spark);
  }

  List<String> read(TableSource source, Field... fields) throws IOException {
    return read(source, List.of(fields));
  }

  List<String> read(TableSource source, List<Field> fields) throws IOException {
    return scan(source, fields, false).rows();
  }

  Result scan(TableSource source, List<Field> fields, boolean rejects) throws IOException {
    TableSource.Selected selected = source.select(fields);
    try (DatasetWriter writer = DatasetWriter.begin(Files.createTempDirectory(temp, "out"), false);
        JobContext run = new JobContext(spark, writer, false, rejects, message -> {})) {
      List<String> rows = new ArrayList<>();
      selected.scan(run, part -> Spellings.ofRows(part, fields)).forEach(rows::addAll);
      RejectFile.write(run);
      List<JsonNode> rejected = new ArrayList<>();
      if (run.rejectedRows() > 0) {
        ObjectMapper json = new ObjectMapper();
        for (String line : Files.readAllLines(Path.of(writer.runDirectory(), "rejects.jsonl"))) {
          rejected.add(json.readTree(line));
        }
      }
      assertThat(rejected).hasSize((int) run.rejectedRows());
      return new Result(rows, rejected);
    } catch (Exception e) {
      GraphFeedException known = GraphFeedException.findIn(e);
      if (known != null) {
        throw known;
      }
      throw e;
    }
  }

  static void assertBad(ThrowingCallable reading, String... parts) {
    assertThatThrownBy(reading)
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(parts);
  }
}
