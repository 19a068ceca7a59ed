package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.read.ColumnResolver;
import io.graphfeed.preprocess.internal.read.Field;
import io.graphfeed.preprocess.internal.read.frame.FrameSource;
import io.graphfeed.preprocess.internal.spec.EdgeSpec;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** An edge table of two id columns, which stays in Spark SQL from its scan until it is sorted. */
final class DataFrameEdges {
  private static final List<DataType> ID_TYPES =
      List.of(
          DataTypes.StringType,
          DataTypes.LongType,
          DataTypes.IntegerType,
          DataTypes.ShortType,
          DataTypes.ByteType);

  final EdgeTableSpec table;
  private final String type;
  private final Predicate<String> adds;
  private final long count;
  private Dataset<Row> edges;

  private DataFrameEdges(EdgeTableSpec table, Predicate<String> adds, Dataset<Row> ids) {
    this.table = table;
    this.type = table.spec().type().name();
    this.adds = adds;
    this.edges = ids;
    this.count = ids.count();
  }

  /**
   * Empty if the table has values, or odd or composite ids, which only a scan of its rows can
   * handle.
   */
  static Optional<DataFrameEdges> read(
      DataFrames frames, EdgeTableSpec table, Predicate<String> adds) {
    EdgeSpec spec = table.spec();
    Dataset<Row> frame = table.source().asFrame().orElse(null);
    if (frame == null || !spec.type().isFixed() || !spec.attributes().isEmpty()) {
      return Optional.empty();
    }
    if ((spec.src() + spec.dst()).contains(",")) {
      return Optional.empty();
    }
    List<String> header = List.of(frame.columns());
    List<Field> fields = List.of(Field.id(spec.src()), Field.id(spec.dst()));
    int[][] columns = new ColumnResolver(table.source().name(), header).of(fields);
    int[] ends = {columns[0][0], columns[1][0]};
    if (!Arrays.stream(ends)
        .mapToObj(at -> frame.schema().fields()[at])
        .allMatch(end -> ID_TYPES.contains(end.dataType()) && FrameSource.sparkKnows(end))) {
      return Optional.empty();
    }
    Dataset<Row> ids =
        frames.freeze(
            FrameSource.byPosition(frame)
                .selectExpr(
                    "cast(c" + ends[0] + " as string) as src",
                    "cast(c" + ends[1] + " as string) as dst"));
    String odd = "%1$s is null or %1$s = '' or octet_length(%1$s) > " + Id.MAX_BYTES;
    return ids.where(odd.formatted("src") + " or " + odd.formatted("dst")).count() > 0
        ? Optional.empty()
        : Optional.of(new DataFrameEdges(table, adds, ids));
  }

  long count() {
    return count;
  }

  /** The columns {@code space, id, role, known} for both ends. */
  Dataset<Row> occurrences(List<String> nodeTypes) {
    return occurrences("src", TypePattern.sourceOf(type), nodeTypes)
        .union(occurrences("dst", TypePattern.destinationOf(type), nodeTypes));
  }

  private Dataset<Row> occurrences(String column, String nodeType, List<String> nodeTypes) {
    IdOccurrences.Role role =
        adds.test(nodeType) ? IdOccurrences.Role.ADDED : IdOccurrences.Role.USED;
    return edges.selectExpr(
        nodeTypes.indexOf(nodeType) + " as space",
        column + " as id",
        role.ordinal() + " as role",
        "-1L as known");
  }

  /** Replaces ids with rows, and keeps only those ids that have none. */
  void map(DataFrames frames, Dataset<Row> idMap, List<String> nodeTypes) {
    Dataset<Row> sources =
        idMap
            .where("space = " + nodeTypes.indexOf(TypePattern.sourceOf(type)))
            .selectExpr("id as src_id", "row as src_row");
    Dataset<Row> destinations =
        idMap
            .where("space = " + nodeTypes.indexOf(TypePattern.destinationOf(type)))
            .selectExpr("id as dst_id", "row as dst_row");
    edges =
        frames.freeze(
            edges
                .join(sources, functions.expr("src = src_id"))
                .join(destinations, functions.expr("dst = dst_id"))
                .selectExpr(
                    "src_row",
                    "dst_row",
                    "if(src_row < 0, src, null) as src",
                    "if(dst_row < 0, dst, null) as dst"));
  }

  UnknownIds unknown() {
    long rows = edges.where("src_row < 0 or dst_row < 0").count();
    return rows == 0
        ? UnknownIds.NONE
        : new UnknownIds(rows, examples("src", TypePattern.sourceOf(type)))
            .plus(new UnknownIds(0, examples("dst", TypePattern.destinationOf(type))));
  }

  private List<UnknownIds.Example> examples(String column, String nodeType) {
    return edges
        .where(column + " is not null")
        .selectExpr(column)
        .distinct()
        .orderBy(DataFrames.columns(column))
        .takeAsList(UnknownIds.EXAMPLES)
        .stream()
        .map(row -> new UnknownIds.Example(nodeType, row.getString(0)))
        .toList();
  }

  /** The edges between nodes, and their reverses, as {@link EdgeRows}. */
  Dataset<Row> rows(EdgeSchema schema) {
    int forward = schema.indexOf(type);
    int reverse = schema.types().get(forward).reverse();
    Dataset<Row> kept = edges.where("src_row >= 0 and dst_row >= 0");
    Dataset<Row> rows = EdgeRows.plain(kept, "src_row", "dst_row", forward, schema);
    if (reverse == EdgeSchema.NO_REVERSE) {
      return rows;
    }
    Dataset<Row> turned = reverse == forward ? kept.where("src_row != dst_row") : kept;
    return rows.union(EdgeRows.plain(turned, "dst_row", "src_row", reverse, schema));
  }
}
