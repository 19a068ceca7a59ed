package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.preprocess.BadInputException;
import io.graphfeed.preprocess.MissingNodes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.context.JobContext;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.rejects.RejectBatch;
import io.graphfeed.preprocess.internal.rejects.RejectLog;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Finds the ids in a node table, or in its lists, that did not become nodes. */
public final class UnknownNodeCheck {
  private record Checked(String type, String file, NumberedIds ids) implements Serializable {}

  private record Found(UnknownIds unknown, List<RejectBatch> rejects) implements Serializable {}

  private UnknownNodeCheck() {}

  /** Returns how many rows were dropped, or throws if none may be. */
  public static long check(
      JobContext run,
      NodeScan.Result scan,
      Numbering numbering,
      Predicate<String> takesNewNodes,
      UnaryOperator<String> declarationOfType,
      String otherRemedy) {
    List<Checked> checked = new ArrayList<>();
    for (NodeScan.Block block : scan.blocks()) {
      if (!takesNewNodes.test(block.type())) {
        checked.add(new Checked(block.type(), block.file(), numbering.of(block.ids())));
      }
    }
    for (NodeScan.Listed list : scan.lists()) {
      checked.add(new Checked(scan.table().type().name(), list.source(), numbering.of(list.ids())));
    }

    Workspace workspace = run.workspace();
    boolean rejects = run.rejectsBadRows();
    List<Found> found = run.map(checked, own -> find(own, workspace, rejects));
    found.forEach(own -> run.rejects().addAll(own.rejects));
    UnknownIds unknown =
        found.stream().map(Found::unknown).reduce(UnknownIds.NONE, UnknownIds::plus);
    if (unknown.rows() == 0 || rejects) {
      return 0;
    }
    if (!scan.table().hasKey()) {
      throw new BadInputException(
          scan.table().source().name(),
          "it has no key, so its rows are known by the values that the job reads, and %d are not in %s; read the same columns as before, or write a new dataset"
              .formatted(unknown.rows(), declarationOfType.apply(scan.table().type().name())));
    }
    String rows = unknown.rows() + " rows name " + unknown.describe(declarationOfType);
    if (scan.table().missingNodes() != MissingNodes.DROP) {
      throw new BadInputException(
          IntStream.range(0, found.size())
              .filter(i -> found.get(i).unknown.rows() > 0)
              .mapToObj(i -> checked.get(i).file)
              .findFirst()
              .orElseThrow(),
          rows
              + "; --missing-nodes drop, or missing_nodes in a job file, leaves them out"
              + otherRemedy);
    }
    run.note("dropped: " + rows);
    return unknown.rows();
  }

  private static Found find(Checked block, Workspace workspace, boolean rejects) {
    LongList rows = block.ids.rows();
    int[] missing =
        IntStream.range(0, rows.size()).filter(i -> rows.get(i) == NumberedIds.NO_ROW).toArray();
    if (missing.length == 0) {
      return new Found(UnknownIds.NONE, List.of());
    }
    IdList ids = block.ids.ids().load();
    RejectLog log = new RejectLog(workspace);
    for (int i = 0; i < missing.length && rejects; i++) {
      String id = ids.get(missing[i], new Id()).toString();
      log.add(UnknownIds.reject(block.file, block.type, id, id));
    }
    return new Found(UnknownIds.among(block.type, ids, rows, missing.length), log.finish());
  }
}
