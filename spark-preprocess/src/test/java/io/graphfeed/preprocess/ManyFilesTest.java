package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.Spellings;
import io.graphfeed.preprocess.internal.read.TableSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManyFilesTest {
  private static final int FILES = 100;

  @TempDir Path temp;

  /** Every tenth file is empty. Returns the numbers that the others hold. */
  private List<String> write(String template) throws IOException {
    List<String> rows = new ArrayList<>();
    Path folder = Files.createDirectory(temp.resolve("in"));
    for (int i = 100; i < 100 + FILES; i++) {
      Files.writeString(folder.resolve("part" + i), i % 10 == 5 ? "" : template.formatted(i));
      if (i % 10 != 5) {
        rows.add(Integer.toString(i));
      }
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,x\n%d,1\n", "{\"id\": %d}\n"})
  void smallFilesShareTasks(String template) throws IOException {
    List<String> rows = write(template);
    List<Field> fields = List.of(Field.id("id"));
    TableSource source = new Tables(temp, 1000).at(temp.resolve("in"));
    try (DatasetWriter writer = DatasetWriter.begin(temp.resolve("out"), false);
        JobContext run = new JobContext(Fixtures.spark(), writer, false, false, message -> {})) {
      List<List<String>> tasks = source.select(fields).scan(run, r -> Spellings.ofRows(r, fields));
      assertThat(tasks).hasSizeBetween(2, 6);
      assertThat(tasks.stream().flatMap(List::stream)).isEqualTo(rows);
    }
  }

  @Test
  void aBadRowInASharedTaskKeepsItsFileAndLine() throws IOException {
    write("id,x\n%d,1\n");
    Files.writeString(temp.resolve("in/part103"), "id,x\n1,1\n2,2\n3,oops\n");
    Files.writeString(temp.resolve("in/part104"), "id,x\n4,oops\n5,5\n");
    Tables tables = new Tables(temp, 1000);
    TableSource source = tables.at(temp.resolve("in"));
    List<Field> fields = List.of(Field.id("id"), numbers("x"));
    assertBad(() -> tables.read(source, fields), "part103, line 4, column 'x'");
    Tables.Result result = tables.scan(source, fields, true);
    assertThat(result.rejectedLines()).containsExactly(4L, 2L);
    assertThat(result.rejects().get(1).get("file").asText()).endsWith("part104");
    assertThat(result.rows()).hasSize(91);
  }
}
