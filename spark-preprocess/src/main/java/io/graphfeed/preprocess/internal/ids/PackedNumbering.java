package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.preprocess.internal.Boxed;
import io.graphfeed.preprocess.internal.Exchange;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Routing;
import io.graphfeed.preprocess.internal.Run;
import io.graphfeed.preprocess.internal.Stored;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.ids.RangeOwner.Outcome;
import io.graphfeed.preprocess.internal.ids.RangeOwner.Reply;
import io.graphfeed.preprocess.internal.ids.RangeOwner.Request;
import io.graphfeed.preprocess.internal.ids.RangeOwner.Summary;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** Sends each block's ids to the owners of their ranges, and their rows back. */
public final class PackedNumbering {
  /** A type's ranges are consecutive, from {@code firstRange}. */
  private record Ranges(int firstRange, IdList cuts) implements Serializable {}

  private record Asker(int number, Mention mention, int type) implements Serializable {}

  private final Run run;
  private final List<Ranges> rangesOfType = new ArrayList<>();
  private final List<IdSpace> spaceOfRange = new ArrayList<>();
  // At most: the count is that of the range's whole type.
  private final List<Long> idsOfRange = new ArrayList<>();
  private final List<Asker> askers = new ArrayList<>();

  private PackedNumbering(Run run, Map<IdSpace, List<Mention>> types) {
    this.run = run;
    types.forEach(
        (space, mentions) -> {
          List<Id> samples =
              mentions.stream().flatMap(one -> one.block().sample().toList().stream()).toList();
          IdList cuts = new IdList();
          Workspace.cuts(samples, Id::compare, run.workspace().taskIds()).forEach(cuts::add);
          mentions.forEach(one -> askers.add(new Asker(askers.size(), one, rangesOfType.size())));
          rangesOfType.add(new Ranges(spaceOfRange.size(), cuts));
          spaceOfRange.addAll(Collections.nCopies(cuts.size() + 1, space));
          long ids = mentions.stream().mapToLong(one -> one.block().size()).sum();
          idsOfRange.addAll(Collections.nCopies(cuts.size() + 1, ids));
        });
  }

  /** A node table's mentions are consecutive. */
  public static Numbering run(Run run, Map<IdSpace, List<Mention>> types) {
    return new PackedNumbering(run, types).number();
  }

  private Numbering number() {
    Workspace workspace = run.workspace();
    List<Ranges> ranges = rangesOfType;
    List<IdSpace> spaces = spaceOfRange;
    JavaRDD<Boxed<Outcome>> kept =
        Exchange.<Request, Outcome>deliver(
                run.taskPer(batches(askers))
                    .flatMap(List::iterator)
                    .flatMap(asker -> requests(asker, ranges.get(asker.type)).iterator()),
                spaces.size(),
                idsOfRange::get,
                workspace.taskIds() / 2,
                (range, own) -> new RangeOwner(workspace, spaces.get(range), own).number(range))
            .map(Boxed::new)
            .persist(StorageLevel.DISK_ONLY());
    JavaRDD<Outcome> outcomes = kept.map(Boxed::value);
    try {
      long[] firstNewRows = new long[spaces.size()];
      Map<String, Numbering.Nodes> types =
          place(Boxed.collect(outcomes.map(Outcome::summary)), firstNewRows);
      return Numbering.of(
          types, askers.stream().map(Asker::mention).toList(), answer(outcomes, firstNewRows));
    } finally {
      kept.unpersist(false);
    }
  }

  private List<List<Asker>> batches(List<Asker> all) {
    return Exchange.batches(all, asker -> asker.mention.block().size(), run.workspace().taskIds());
  }

  private static List<Tuple2<Integer, Request>> requests(Asker asker, Ranges ranges) {
    Mention mention = asker.mention;
    IdList ids = mention.block().ids().load();
    Longs known = mention.rows() == null ? null : mention.rows().load();
    Routing routing = new Routing(ranges.cuts.countAtMost(ids), ranges.cuts.size() + 1);
    return routing.pack(
        ranges.firstRange,
        range -> {
          int[] own = routing.items(range);
          Longs indexes = new Longs(own.length);
          Arrays.stream(own).forEach(indexes::add);
          return new Request(
              asker.number,
              mention.role(),
              mention.table(),
              mention.file(),
              ids.select(own),
              indexes,
              known == null ? new Longs() : known.select(own));
        });
  }

  /** Adds up each type's ranges, and fills in the row at which each one's new nodes start. */
  private Map<String, Numbering.Nodes> place(List<Summary> summaries, long[] firstNewRows) {
    Map<String, Numbering.Nodes> types = new LinkedHashMap<>();
    for (Ranges ranges : rangesOfType) {
      IdSpace space = spaceOfRange.get(ranges.firstRange);
      List<NumberedIds> live = new ArrayList<>();
      List<NumberedIds> vanished = new ArrayList<>();
      long count = space.fixedRows();
      long undeclared = 0;
      for (int range = ranges.firstRange;
          range <= ranges.firstRange + ranges.cuts.size();
          range++) {
        Summary summary = summaries.get(range);
        long first = count;
        firstNewRows[range] = first;
        summary.live().forEach(ids -> live.add(ids.from(first)));
        vanished.addAll(summary.vanished());
        count += summary.newNodes();
        undeclared += summary.undeclared();
      }
      types.put(space.type(), new Numbering.Nodes(count, live, vanished, undeclared));
    }
    return types;
  }

  private List<Map<Integer, Stored<Longs>>> answer(JavaRDD<Outcome> outcomes, long[] firstNewRows) {
    List<List<Asker>> batches =
        batches(askers.stream().filter(a -> a.mention.role() != Mention.Role.KNOWN).toList());
    int[] batchOf = new int[askers.size()];
    for (int batch = 0; batch < batches.size(); batch++) {
      for (Asker asker : batches.get(batch)) {
        batchOf[asker.number] = batch;
      }
    }
    Workspace workspace = run.workspace();
    return Boxed.collect(
        Exchange.deliver(
            outcomes
                .flatMap(outcome -> outcome.replies().iterator())
                .map(reply -> new Tuple2<>(batchOf[reply.block()], reply)),
            Math.max(1, batches.size()),
            (batch, replies) -> storeRows(replies, firstNewRows, workspace)));
  }

  private static Map<Integer, Stored<Longs>> storeRows(
      List<Reply> replies, long[] firstNewRows, Workspace workspace) {
    Map<Integer, Stored<Longs>> stored = new HashMap<>();
    replies.stream()
        .collect(Collectors.groupingBy(Reply::block))
        .forEach(
            (block, own) -> {
              Longs rows = Longs.zeros(own.stream().mapToInt(r -> r.indexes().size()).sum());
              for (Reply reply : own) {
                long first = firstNewRows[reply.range()];
                for (int i = 0; i < reply.indexes().size(); i++) {
                  rows.set(
                      (int) reply.indexes().get(i), NumberedIds.row(reply.codes().get(i), first));
                }
              }
              stored.put(block, workspace.store(rows));
            });
    return stored;
  }
}
