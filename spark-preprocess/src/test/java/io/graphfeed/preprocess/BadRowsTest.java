package io.graphfeed.preprocess;

import static io.graphfeed.preprocess.Tables.ENDS;
import static io.graphfeed.preprocess.Tables.assertBad;
import static io.graphfeed.preprocess.Tables.numbers;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadRowsTest {
  private static final List<Field> FIELDS = List.of(Field.id("id"), numbers("x"), Field.time("at"));

  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(ints = {10, 1_000_000})
  void everyFaultIsRecordedAtItsLineHoweverTheFileIsCut(int taskRows) throws IOException {
    List<String> faults =
        List.of("1,2", "1,2,3,4", "1,oops,3", ",2,3", "ü,2,3", "\"open,2,3", "1,2,noon");
    StringBuilder text = new StringBuilder("# comment\r\nid,x,at\r\n");
    List<String> good = new ArrayList<>();
    List<Long> lines = new ArrayList<>();
    for (int fault = 0; fault < faults.size(); fault++) {
      for (int row = 0; row < 9; row++) {
        text.append(good.size()).append(",20,300\r\n");
        good.add(good.size() + "/20/300");
      }
      text.append("\r\n").append(faults.get(fault)).append("\r\n");
      lines.add(text.toString().lines().count());
    }
    Tables tables = new Tables(temp, taskRows);
    Path folder = Files.createDirectory(temp.resolve("in"));
    Files.writeString(folder.resolve("a.csv"), text, ISO_8859_1);
    Files.writeString(folder.resolve("b.csv"), "id,x,at\n" + "i".repeat(5000) + ",2,3\n");
    lines.add(2L);

    Tables.Result result = tables.scan(tables.at(folder), FIELDS, true);

    assertThat(result.rows()).isEqualTo(good);
    assertThat(result.rejectedLines()).isEqualTo(lines);
    assertThat(result.rejects())
        .extracting(reject -> reject.get("column").textValue())
        .containsExactly(null, null, "x", "id", "id", null, "at", "id");
    assertThat(result.rejects().get(2).toString())
        .isEqualTo(
            "{\"file\":\"%s\",\"line\":35,\"column\":\"x\",\"value\":\"oops\","
                    .formatted(folder.resolve("a.csv"))
                + "\"reason\":\"'oops' is not a number\",\"row\":\"1,oops,3\"}");
    assertThat(result.rejects().get(5).get("row").asText()).isEqualTo("\"open,2,3");
    assertThat(result.rejects().get(7).get("reason").asText()).endsWith("longer than 4096 bytes");
  }

  @Test
  void anErrorInALaterSpanNamesItsTrueLine() throws IOException {
    Tables tables = new Tables(temp, 10);
    TableSource source = tables.file("e.csv", "10,20\n".repeat(80) + "1,2,3\n");
    assertBad(() -> tables.read(source, ENDS), "e.csv, line 81:", "3 cells");
  }

  @Test
  void manyRejectsSpillInOrder() throws IOException {
    Tables tables = new Tables(temp, 1_000_000);
    TableSource source = tables.file("e.csv", "1,2\n".repeat(200) + "1,\n".repeat(40_000));
    assertThat(tables.scan(source, ENDS, true).rejectedLines())
        .isEqualTo(LongStream.rangeClosed(201, 40_200).boxed().toList());
  }

  @Test
  void aDoubtAboutTheLayoutStillEndsTheJob() throws IOException {
    Tables tables = new Tables(temp, 10);
    TableSource marked = tables.file("m.csv", "1,2\n#tag,3\n");
    assertBad(() -> tables.scan(marked, ENDS, true), "line 2", "--no-comments");
  }

  @Test
  void aDataFramesRowIsKnownByItsValues() throws IOException {
    Tables tables = new Tables(temp, 10);
    TableSource source =
        new FrameSource(
            Fixtures.table(
                "id string, x string, at long",
                RowFactory.create("a", "1", 5L),
                RowFactory.create("b", "oops", null)),
            "the table");
    assertBad(() -> tables.read(source, FIELDS), "where id is 'b', column 'x': 'oops'");
    Tables.Result result = tables.scan(source, FIELDS, true);
    assertThat(result.rows()).containsExactly("a/1/5");
    JsonNode reject = result.rejects().get(0);
    assertThat(reject.get("line").isNull()).isTrue();
    assertThat(reject.get("row").asText()).isEqualTo("id=b, x=oops, at=null");
  }
}
