package io.graphfeed.preprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.preprocess.internal.read.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Columns are chosen alike in every format, and in every part of a table. */
class ChosenColumnsTest {
  private static final List<Field> ENDS =
      List.of(Field.id(Field.SOURCE), Field.id(Field.DESTINATION));

  @TempDir Path temp;

  @Test
  void aJobSaysWhichColumnsItTook() {
    Fixtures.table(
            "rank int, x double, id int",
            RowFactory.create(2, 0.5, 1),
            RowFactory.create(1, 0.25, 2))
        .write()
        .parquet(temp + "/nodes");
    String events = "user_id,item_id,timestamp,comma_separated_list_of_features\n1,2,36,0.1,0.2\n";
    List<String> log = new ArrayList<>();
    Readback stored =
        new Readback(
            Preprocess.with(Fixtures.spark())
                .onProgress(log::add)
                .nodes("n", FileTable.at(temp + "/nodes"), n -> n.features("feat", "Rank", "X"))
                .edges(
                    "n:a:n",
                    Fixtures.table("target int, source int", RowFactory.create(1, 2)),
                    e -> e)
                .edges("n:b:n", Fixtures.csv(temp, events), e -> e.src("user_id").time("timestamp"))
                .writeTo(temp.resolve("out")));
    assertThat(stored.edges("n:a:n")).containsExactly("2>1");
    assertThat(String.join("\n", log))
        .contains(
            "ids from column 'id', numbers from columns 'rank' 'x'",
            "sources from column 'source', destinations from column 'target'",
            "sources from column 'user_id', destinations from column 'item_id', times from column 'timestamp'");
  }

  @Test
  void jsonKeysNameTheEndsInAnyOrder() throws IOException {
    Tables tables = new Tables(temp, 1000);
    String lines = "{\"To\":1,\"From\":2}\n{\"From\":3,\"To\":4}\n";
    assertThat(tables.read(tables.file("e.jsonl", lines), ENDS)).containsExactly("2/1", "3/4");
  }

  @Test
  void aPartWithoutTheHeaderIsNotReadTheOtherWayRound() throws IOException {
    Path parts = Files.createDirectory(temp.resolve("parts"));
    Files.writeString(parts.resolve("a"), "target,source\n1,2\n");
    Files.writeString(parts.resolve("b"), "3,4\n");
    Tables tables = new Tables(temp, 1000);
    Tables.assertBad(() -> tables.read(tables.at(parts), ENDS), "parts/b", "no column 'source'");
  }

  @Test
  void sparksCsvComesBackThoughItIsLargerThanATask() throws IOException {
    List<Row> rows = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 40; row++) {
      String id = row < 30 ? "n" + row : "The \"Big\" a\\b,\n" + "c\n".repeat(20) + row;
      rows.add(RowFactory.create(id, row));
      expected.add(id + "/" + row);
    }
    Fixtures.table("src string, dst int", rows.toArray(Row[]::new))
        .coalesce(1)
        .write()
        .option("header", true)
        .csv(temp + "/edges");
    Tables tables = new Tables(temp, 10);
    assertThat(tables.read(tables.at(temp.resolve("edges")), ENDS)).isEqualTo(expected);
  }
}
