package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.dataset.internal.util.Sizes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.IdSpace;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;

/** Numbers the nodes of all types with aggregations, a range sort and joins. */
final class SqlNumbering {
  private static final String CUT = "role = " + IdOccurrences.Role.CUT.ordinal();
  private static final String LIVE =
      "(role >= %s and not %s)".formatted(IdOccurrences.Role.ADDED.ordinal(), CUT);
  private static final String OPEN = "kind = " + IdSpace.Kind.OPEN.ordinal();
  private static final String NEW = OPEN + " and " + LIVE + " and known < 0";
  private static final String DIGITS =
      "if(startswith(id, '-'), substring(id, 2, 20), substring(id, 1, 20))";

  // The rule of Id.setSpelling. A cast alone would also take '+5' and ' 7', or fail in ANSI mode.
  private static final String IS_NUMBER =
      """
      length(digits) between 1 and 19 and not digits rlike '[^0-9]'
      and (id = '0' or not startswith(digits, '0'))
      and (length(digits) < 19 or digits <= '9223372036854775807' or id = '-9223372036854775808')
      """;

  private record Requester(int number, int space, IdOccurrences occurrence)
      implements Serializable {}

  private final DataFrames frames;
  private final List<IdSpace> spaces;
  private final List<Requester> requesters = new ArrayList<>();
  private final long[] counts;
  private final Dataset<Row> blockIds;
  private final Dataset<Row> idMap;
  private long partitions;

  /** {@code others} have the columns {@code space, id, role, known}. */
  SqlNumbering(
      DataFrames frames, Map<IdSpace, List<IdOccurrences>> types, List<Dataset<Row>> others) {
    this.frames = frames;
    spaces = List.copyOf(types.keySet());
    counts = spaces.stream().mapToLong(IdSpace::fixedRows).toArray();
    types.forEach(
        (space, own) ->
            own.forEach(
                one ->
                    requesters.add(new Requester(requesters.size(), spaces.indexOf(space), one))));
    blockIds =
        frames.table(
            "space int, id string, role int, known long, origin int, block int, place int",
            frames.run().sharedTasks(requesters).flatMap(SqlNumbering::rows));
    checkRepeats();
    Dataset<Row> all =
        others.stream().reduce(blockIds.selectExpr("space", "id", "role", "known"), Dataset::union);
    idMap = number(distinct(all));
  }

  /** Every mentioned {@code id} of each {@code space}, with its {@code row} or -1. */
  Dataset<Row> idMap() {
    return idMap;
  }

  private static Iterator<Row> rows(Requester requester) {
    IdOccurrences occurrence = requester.occurrence;
    IdList ids = occurrence.block().ids().load();
    LongList known = occurrence.rows() == null ? null : occurrence.rows().load();
    Id view = new Id();
    return IntStream.range(0, ids.size())
        .mapToObj(
            i ->
                RowFactory.create(
                    requester.space,
                    ids.get(i, view).toText(),
                    occurrence.role().ordinal(),
                    known == null ? -1L : known.get(i),
                    occurrence.table(),
                    requester.number,
                    i))
        .iterator();
  }

  private void checkRepeats() {
    Dataset<Row> repeats =
        DataFrames.grouped(
                blockIds.where("role >= " + IdOccurrences.Role.DECLARED.ordinal()),
                List.of("id", "space", "origin"),
                "min(block) as one",
                "max(block) as other")
            .where("one != other");
    if (repeats.count() > 0) {
      Row first = repeats.first();
      throw Numbering.repeated(
          requesters.get(first.<Integer>getAs("one")).occurrence.file(),
          requesters.get(first.<Integer>getAs("other")).occurrence.file(),
          first.getAs("id"));
    }
  }

  private Dataset<Row> distinct(Dataset<Row> occurrences) {
    Dataset<Row> rules =
        frames.table(
            "rule_space int, kind int, fixed long",
            IntStream.range(0, spaces.size())
                .mapToObj(s -> RowFactory.create(s, spaces.get(s).kind().ordinal(), counts[s]))
                .toList());
    return frames.freeze(
        DataFrames.grouped(
                occurrences, List.of("space", "id"), "max(role) as role", "max(known) as known")
            .join(rules, functions.expr("space = rule_space"))
            .selectExpr("*", DIGITS + " as digits")
            .selectExpr("*", "not (" + IS_NUMBER + ") as textual")
            .selectExpr(
                "space",
                "id",
                "role",
                "known",
                "kind",
                "fixed",
                "textual",
                "cast(if(textual, '0', id) as long) as number"));
  }

  private Dataset<Row> number(Dataset<Row> ids) {
    partitions = Sizes.ceilDiv(ids.count(), frames.run().workspace().taskIds());
    Dataset<Row> ranked =
        frames.freeze(
            DataFrames.sorted(ids.where(NEW), partitions, "space", "textual", "number", "id")
                .selectExpr(
                    "*",
                    "spark_partition_id() as part",
                    "monotonically_increasing_id() as serial"));
    String[] kept = {"space", "id", "role", "known", "kind", "textual", "number", "row"};
    Dataset<Row> fresh =
        ranked
            .join(shifts(ranked), functions.expr("space = shift_space and part = shift_part"))
            .selectExpr("*", "serial + shift as row")
            .selectExpr(kept);
    String row =
        "case when %s then %sL".formatted(CUT, NumberedIds.CUT)
            + " when kind = %d then if(not textual and number >= 0 and number < fixed, number, -1L)"
                .formatted(IdSpace.Kind.COUNTED.ordinal())
            + " when %s and not %s then -1L else known end as row".formatted(OPEN, LIVE);
    return frames.freeze(
        fresh.union(ids.where("not (" + NEW + ")").selectExpr("*", row).selectExpr(kept)));
  }

  /** What turns a new node's serial number, which runs on within a partition, into its row. */
  private Dataset<Row> shifts(Dataset<Row> ranked) {
    List<Row> runs =
        new ArrayList<>(
            DataFrames.grouped(ranked, List.of("space", "part"), "min(serial)", "count(1)")
                .collectAsList());
    runs.sort(Comparator.comparingInt(run -> run.getInt(1)));
    List<Row> shifts = new ArrayList<>();
    for (Row run : runs) {
      int space = run.getInt(0);
      shifts.add(RowFactory.create(space, run.getInt(1), counts[space] - run.getLong(2)));
      counts[space] += run.getLong(3);
    }
    return frames.table("shift_space int, shift_part int, shift long", shifts);
  }

  Numbering result() {
    Workspace workspace = frames.run().workspace();
    List<SqlIdBlocks.Nodes> members =
        DataFrames.read(
                DataFrames.sorted(
                        idMap.where(OPEN + " and (row >= 0 or known >= 0)"),
                        partitions,
                        "space",
                        "textual",
                        "number",
                        "id")
                    .selectExpr("space", "id", "role", "greatest(row, known)"),
                (part, rows) -> SqlIdBlocks.nodes(rows, workspace))
            .stream()
            .flatMap(List::stream)
            .toList();
    Map<String, Numbering.Nodes> types = new LinkedHashMap<>();
    for (int s = 0; s < spaces.size(); s++) {
      int space = s;
      List<SqlIdBlocks.Nodes> own = members.stream().filter(n -> n.space() == space).toList();
      types.put(
          spaces.get(s).type(),
          new Numbering.Nodes(
              counts[s],
              own.stream().filter(SqlIdBlocks.Nodes::live).map(SqlIdBlocks.Nodes::ids).toList(),
              own.stream().filter(n -> !n.live()).map(SqlIdBlocks.Nodes::ids).toList(),
              own.stream().mapToLong(SqlIdBlocks.Nodes::undeclared).sum()));
    }
    return Numbering.of(
        types, requesters.stream().map(Requester::occurrence).toList(), rowsOfBlocks(workspace));
  }

  private List<Map<Integer, SpillFile<LongList>>> rowsOfBlocks(Workspace workspace) {
    Dataset<Row> rows =
        blockIds
            .where("role != " + IdOccurrences.Role.KNOWN.ordinal())
            .join(
                idMap.selectExpr("space as map_space", "id as map_id", "row"),
                functions.expr("space = map_space and id = map_id"))
            .selectExpr("block", "place", "row")
            .repartition(DataFrames.columns("block"))
            .sortWithinPartitions(DataFrames.columns("block", "place"));
    return DataFrames.read(rows, (number, own) -> SqlIdBlocks.rowsOfBlocks(own, workspace));
  }
}
