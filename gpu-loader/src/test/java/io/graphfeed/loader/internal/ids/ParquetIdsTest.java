package io.graphfeed.loader.internal.ids;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reader against what Parquet's own library writes. */
class ParquetIdsTest {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          "message ids { required binary id (STRING); required int64 row; }");
  private static final int FIRST_ROW = 1000;

  @TempDir Path temp;

  /** Long ids, so that Snappy copies from far back, in many pages and over 15 row groups. */
  private static List<String> ids(int count) {
    Random random = new Random(1);
    return IntStream.range(0, count)
        .mapToObj(row -> "é" + new Random(random.nextInt(900)).longs(3).boxed().toList() + row)
        .toList();
  }

  private Path write(List<String> ids, CompressionCodecName codec, WriterVersion version)
      throws IOException {
    Path file = temp.resolve("ids.parquet");
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
            .withType(SCHEMA)
            .withCompressionCodec(codec)
            .withWriterVersion(version)
            .withDictionaryEncoding(false)
            .withPageSize(100_000)
            .withRowGroupSize(200_000L)
            .build()) {
      long row = FIRST_ROW;
      for (String id : ids) {
        out.write(new SimpleGroup(SCHEMA).append("id", id).append("row", row++));
      }
    }
    return file;
  }

  @ParameterizedTest
  @CsvSource({
    "UNCOMPRESSED, PARQUET_1_0",
    "SNAPPY, PARQUET_1_0",
    "GZIP, PARQUET_1_0",
    "ZSTD, PARQUET_1_0",
    "LZ4, PARQUET_1_0",
    "SNAPPY, PARQUET_2_0"
  })
  void everyEntryComesBack(CompressionCodecName codec, WriterVersion version) throws IOException {
    List<String> ids = ids(50_000);
    ParquetIds file = new ParquetIds(write(ids, codec, version));
    List<String> found = new ArrayList<>();
    file.read(
        (id, row) -> found.add(row == FIRST_ROW + found.size() ? IdMap.text(id) : "another row"));
    assertThat(found).isEqualTo(ids);

    int last = FIRST_ROW + ids.size() - 1;
    assertThat(List.of(file.mayHold(0, FIRST_ROW), file.mayHold(last, last))).containsOnly(true);
    assertThat(List.of(file.mayHold(0, FIRST_ROW - 1), file.mayHold(last + 1, last + 9)))
        .containsOnly(false);
  }
}
