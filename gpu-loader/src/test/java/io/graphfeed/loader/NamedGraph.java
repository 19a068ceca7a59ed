package io.graphfeed.loader;

import io.graphfeed.dataset.DType;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.io.FilePiece;
import io.graphfeed.dataset.internal.write.DatasetWriter;
import io.graphfeed.dataset.internal.write.EdgeSequence;
import io.graphfeed.dataset.internal.write.TopologyTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Users with awkward ids, and five items whose ids are their rows. Item i % 5 likes user i. */
public final class NamedGraph {
  public static final String LIKES = "item:likes:user";
  public static final int ITEMS = 5;
  public static final List<String> USERS = users();

  private NamedGraph() {}

  private static List<String> users() {
    List<String> ids = new ArrayList<>(List.of("7", "007", "Zoë 🙂", "a'b`c", " 7", "0", "NA"));
    LongStream.range(ids.size(), 700).forEach(row -> ids.add("u" + row));
    return List.copyOf(ids);
  }

  public static GraphDataset write(Path directory) throws IOException {
    try (DatasetWriter writer = DatasetWriter.begin(directory, true)) {
      List<FilePiece> idMap = new ArrayList<>();
      for (int part = 0; part < 2; part++) {
        Path file = Path.of(writer.runDirectory(), "ids-" + part + ".parquet");
        writeIds(file, part);
        idMap.addAll(FilePiece.ofFile(writer.storage(), file.toString(), FilePiece.BLOCK_BYTES));
      }
      writer.nodeType("item", ITEMS, List.of());
      writer.nodeType("user", USERS.size(), idMap);
      writer.edgeType(LIKES, USERS.size());
      long[] users = LongStream.range(0, USERS.size()).toArray();
      EdgeSequence edges =
          new EdgeSequence.Plain(
              0, 0, LongStream.of(users).map(row -> row % ITEMS).toArray(), users);
      TopologyTarget topology = writer.topology(DType.INT32, false, false, false);
      writer.wroteTopology(
          List.of(topology.write(0, ITEMS + users.length + 1L, 0, List.of(edges))));
      writer.commit("named", 0, Map.of());
    }
    return GraphDataset.open(directory);
  }

  /** Every other row, backwards, in several row groups. */
  private static void writeIds(Path file, int part) throws IOException {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            "message ids { required binary id (UTF8); required int64 row; }");
    Files.createDirectories(file.getParent());
    try (ParquetWriter<Group> out =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(file.toUri()))
            .withType(schema)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(1000L)
            .build()) {
      for (int row = USERS.size() - 1 - part; row >= 0; row -= 2) {
        out.write(new SimpleGroup(schema).append("id", USERS.get(row)).append("row", (long) row));
      }
    }
    Files.deleteIfExists(file.resolveSibling("." + file.getFileName() + ".crc"));
  }
}
