package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns blocks of edges into a DataFrame's rows, and back. */
final class EdgeRows {
  // The attributes are Base64, because the plugin has no union of binary columns.
  static final String SCHEMA =
      "node long, type int, time long, source long, attributes string, piece long";
  private static final int NODE = 0;
  private static final int TYPE = 1;
  private static final int TIME = 2;
  private static final int SOURCE = 3;
  private static final int ATTRIBUTES = 4;

  private EdgeRows() {}

  static String[] order(boolean byTime) {
    return byTime
        ? new String[] {"node", "type", "time", "source", "piece"}
        : new String[] {"node", "type", "source", "piece"};
  }

  static Dataset<Row> plain(
      Dataset<Row> edges, String source, String destination, int type, EdgeSchema schema) {
    // Copies of such an edge are alike, so a range may end among them, unless only one is to stay.
    String piece = schema.specOf(type).dedup() ? "0L" : "monotonically_increasing_id()";
    return edges.selectExpr(
        destination + " + " + schema.destinationOffset(type) + "L as node",
        type + " as type",
        "0L as time",
        source + " as source",
        "cast(null as string) as attributes",
        piece + " as piece");
  }

  static Iterator<Row> of(HeavyKeys.Divided block, EdgeSchema schema) {
    EdgeBlock edges = block.edges();
    long offset = schema.destinationOffset(edges.type());
    Attributes attributes = edges.attributes();
    return IntStream.range(0, edges.size())
        .mapToObj(
            i ->
                RowFactory.create(
                    offset + edges.destinations().get(i),
                    edges.type(),
                    edges.time(i),
                    edges.sources().get(i),
                    attributes == null ? null : pack(attributes, i),
                    (long) block.piece(i)))
        .iterator();
  }

  private static String pack(Attributes attributes, int row) {
    List<byte[]> values = attributes.columns().stream().map(column -> column.raw(row)).toList();
    ByteBuffer packed =
        ByteBuffer.allocate(
            Long.BYTES + values.stream().mapToInt(raw -> Integer.BYTES + raw.length).sum());
    packed.putLong(attributes.flags().get(row));
    values.forEach(raw -> packed.putInt(raw.length).put(raw));
    return Base64.getEncoder().encodeToString(packed.array());
  }

  /** A block for each type, with its rows in their order, less bare repeats under dedup. */
  static List<EdgeBlock> toBlocks(Iterator<InternalRow> rows, EdgeSchema schema) {
    @Nullable EdgeBlock[] blocks = new EdgeBlock[schema.types().size()];
    while (rows.hasNext()) {
      InternalRow row = rows.next();
      int type = row.getInt(TYPE);
      AttributeSpec spec = schema.specOf(type).attributes();
      EdgeBlock block = blocks[type];
      if (block == null) {
        Attributes none = spec.isEmpty() ? null : Attributes.empty(spec.columnCount());
        block = new EdgeBlock(type, new LongList(), new LongList(), none);
        blocks[type] = block;
      }
      long source = row.getLong(SOURCE);
      long destination = row.getLong(NODE) - schema.destinationOffset(type);
      Attributes attributes = block.attributes();
      if (attributes == null && schema.specOf(type).dedup() && endsIn(block, source, destination)) {
        continue;
      }
      block.sources().add(source);
      block.destinations().add(destination);
      if (attributes != null) {
        unpack(
            ByteBuffer.wrap(Base64.getDecoder().decode(row.getUTF8String(ATTRIBUTES).getBytes())),
            attributes);
        if (spec.time() != null) {
          attributes.times().add(row.getLong(TIME));
        }
      }
    }
    return Arrays.stream(blocks).filter(Objects::nonNull).toList();
  }

  private static boolean endsIn(EdgeBlock block, long source, long destination) {
    int last = block.size() - 1;
    return last >= 0
        && block.sources().get(last) == source
        && block.destinations().get(last) == destination;
  }

  private static void unpack(ByteBuffer packed, Attributes out) {
    out.flags().add(packed.getLong());
    for (ValueColumn column : out.columns()) {
      byte[] raw = new byte[packed.getInt()];
      packed.get(raw);
      column.add(raw);
    }
  }
}
