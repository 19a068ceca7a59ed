package io.graphfeed.preprocess.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.nodes.NodeScan;
import io.graphfeed.preprocess.internal.nodes.RowKeys;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.TableSource;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.spec.RowRules;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Presents the scanned rows of a node table, with those after the cut, as a DataFrame. */
final class UncutFrame {
  private record Part(NodeScan.Block block, @Nullable SpillFile<LongList> times)
      implements Serializable {}

  private UncutFrame() {}

  static Dataset<Row> of(
      JobContext run,
      NodeScan.Result scan,
      List<MatchedReference> references,
      List<String> kept,
      @Nullable RowTimes times,
      RowRules rules) {
    List<Part> parts =
        IntStream.range(0, scan.blocks().size())
            .mapToObj(
                b -> new Part(scan.blocks().get(b), times == null ? null : times.blocks().get(b)))
            .toList();
    StructType read = new StructType().add(Database.ID, DataTypes.StringType);
    List<DataType> types = new ArrayList<>(List.of(DataTypes.StringType));
    if (times != null) {
      read = read.add(Database.TIME, DataTypes.LongType);
      types.add(
          rules.timeUnit() != null || times.origin().calendarTimes()
              ? DataTypes.TimestampType
              : DataTypes.LongType);
    }
    for (MatchedReference matched : references) {
      read = read.add(matched.reference().spelling(), DataTypes.StringType);
      types.add(DataTypes.StringType);
    }
    for (String column : kept) {
      read = read.add(column, DataTypes.StringType);
    }
    types.addAll(typesOf(scan, kept));
    Dataset<Row> rows =
        run.spark()
            .createDataFrame(run.taskPer(parts).flatMap(part -> rowsOf(part, references)), read);
    Column[] typed = new Column[types.size()];
    for (int c = 0; c < typed.length; c++) {
      Column column = functions.col("c" + c);
      boolean micros = c == 1 && times != null && types.get(c).equals(DataTypes.TimestampType);
      typed[c] = micros ? functions.timestamp_micros(column) : column.cast(types.get(c));
    }
    return FrameSource.byPosition(rows).select(typed).toDF(read.names());
  }

  /** The table's own types. Text stays text, since a code such as 007 is not the number 7. */
  private static List<DataType> typesOf(NodeScan.Result scan, List<String> kept) {
    TableSource source = scan.table().source();
    Optional<Dataset<Row>> frame = source.plain().asFrame();
    if (frame.isPresent()) {
      List<String> header = List.of(frame.get().columns());
      return kept.stream()
          .map(column -> Field.texts(List.of(column)).resolve(source.name(), header.size(), header))
          .map(at -> frame.get().schema().apply(at[0]))
          .map(
              column ->
                  FrameSource.sparkKnows(column) && !(column.dataType() instanceof ArrayType)
                      ? column.dataType()
                      : DataTypes.StringType)
          .toList();
    }
    return Collections.nCopies(kept.size(), DataTypes.StringType);
  }

  private static @Nullable String textOf(ValueColumn column, int row) {
    return column.isAbsent(row)
        ? null
        : new String(column.bytes(), column.start(row), column.length(row), UTF_8);
  }

  private static Iterator<Row> rowsOf(Part part, List<MatchedReference> references) {
    IdList ids = part.block.ids().ids().load();
    LongList times = part.times == null ? null : part.times.load();
    RowKeys keys =
        part.block.keys().rows() == null
            ? new RowKeys(List.of(), new LongList(), List.of())
            : RowTimes.keysOf(part.block);
    List<RowKeys.Targets> targets = references.stream().map(matched -> matched.in(keys)).toList();
    Id id = new Id();
    return IntStream.range(0, ids.size())
        .filter(row -> times == null || times.get(row) != RowTimes.NONE)
        .mapToObj(
            row -> {
              List<@Nullable Object> values = new ArrayList<>();
              values.add(ids.get(row, id).toText());
              if (times != null) {
                values.add(times.get(row));
              }
              for (RowKeys.Targets own : targets) {
                long index = own.indexes().get(row);
                values.add(
                    index == RowKeys.Targets.NONE ? null : own.ids().get((int) index, id).toText());
              }
              keys.kept().forEach(column -> values.add(textOf(column, row)));
              return RowFactory.create(values.toArray());
            })
        .iterator();
  }
}
