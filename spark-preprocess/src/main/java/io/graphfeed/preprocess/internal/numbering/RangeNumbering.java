package io.graphfeed.preprocess.internal.numbering;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.IdTable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The task that numbers one range of a node type's id order. */
final class RangeNumbering {
  /**
   * Some of a block's ids.
   *
   * @param indexes their places in the block
   * @param rows for known ids
   */
  record Request(
      int block,
      IdOccurrences.Role role,
      int table,
      String file,
      IdList ids,
      LongList indexes,
      LongList rows)
      implements Serializable {}

  /** The {@link NumberedIds} code for each of a request's indexes. */
  record Reply(int block, int range, LongList indexes, LongList codes) implements Serializable {}

  record Summary(int newNodes, int undeclared, List<NumberedIds> live, List<NumberedIds> vanished)
      implements Serializable {}

  record Outcome(Summary summary, List<Reply> replies) implements Serializable {}

  private final Workspace workspace;
  private final IdSpace space;
  private final List<Request> requests;
  private final List<int[]> entries = new ArrayList<>();
  private final IdList ids;
  private final IdOccurrences.Role[] strongest;
  private final long[] codes;

  RangeNumbering(Workspace workspace, IdSpace space, List<Request> requests) {
    this.workspace = workspace;
    this.space = space;
    this.requests = requests.stream().sorted(Comparator.comparingInt(Request::block)).toList();
    IdTable table = new IdTable();
    this.requests.forEach(request -> entries.add(table.indexesOf(request.ids)));
    ids = table.ids();
    strongest = new IdOccurrences.Role[ids.size()];
    Arrays.fill(strongest, IdOccurrences.Role.KNOWN);
    codes = new long[ids.size()];
    Arrays.fill(codes, NumberedIds.NO_ROW);
  }

  Outcome number(int range) {
    readRoles();
    Summary summary =
        switch (space.kind()) {
          case OPEN -> numberNewNodes();
          case CLOSED -> new Summary(0, 0, List.of(), List.of());
          case COUNTED -> numberByValue();
        };
    List<Reply> replies = new ArrayList<>();
    for (int r = 0; r < requests.size(); r++) {
      Request request = requests.get(r);
      if (request.role != IdOccurrences.Role.KNOWN) {
        replies.add(new Reply(request.block, range, request.indexes, codesOf(entries.get(r))));
      }
    }
    return new Outcome(summary, replies);
  }

  private void readRoles() {
    // A table's blocks are numbered together, so a repeat finds its own table here.
    @Nullable Request[] declaredBy = new Request[ids.size()];
    for (int r = 0; r < requests.size(); r++) {
      Request request = requests.get(r);
      int[] own = entries.get(r);
      for (int i = 0; i < own.length; i++) {
        int entry = own[i];
        if (request.role == IdOccurrences.Role.KNOWN) {
          codes[entry] = request.rows.get(i);
        } else if (request.role == IdOccurrences.Role.DECLARED) {
          Request other = declaredBy[entry];
          if (other != null && other.table == request.table) {
            throw Numbering.repeated(other.file, request.file, ids.get(entry, new Id()).toString());
          }
          declaredBy[entry] = request;
        }
        if (request.role.compareTo(strongest[entry]) > 0) {
          strongest[entry] = request.role;
        }
      }
    }
  }

  private Summary numberByValue() {
    Id id = new Id();
    for (int entry = 0; entry < codes.length; entry++) {
      if (ids.get(entry, id).isNumber() && id.number() >= 0 && id.number() < space.fixedRows()) {
        codes[entry] = id.number();
      }
    }
    return new Summary(0, 0, List.of(), List.of());
  }

  private Summary numberNewNodes() {
    IntPredicate isLive = entry -> strongest[entry].compareTo(IdOccurrences.Role.ADDED) >= 0;
    int[] live = ids.sorted(IntStream.range(0, codes.length).filter(isLive));
    int[] vanished =
        ids.sorted(IntStream.range(0, codes.length).filter(e -> !isLive.test(e) && codes[e] >= 0));
    List<NumberedIds> gone = store(vanished);
    // An edge may not use a node that has vanished from its table.
    Arrays.stream(vanished).forEach(entry -> codes[entry] = NumberedIds.NO_ROW);
    int newNodes = 0;
    int undeclared = 0;
    for (int entry : live) {
      if (codes[entry] == NumberedIds.NO_ROW) {
        codes[entry] = NumberedIds.newRank(newNodes++);
      }
      undeclared += strongest[entry] == IdOccurrences.Role.ADDED ? 1 : 0;
    }
    return new Summary(newNodes, undeclared, store(live), gone);
  }

  private List<NumberedIds> store(int[] chosen) {
    return chosen.length == 0
        ? List.of()
        : List.of(
            new NumberedIds(
                workspace.store(ids.select(chosen)),
                chosen.length,
                workspace.store(codesOf(chosen)),
                0));
  }

  private LongList codesOf(int[] chosen) {
    LongList own = new LongList(chosen.length);
    for (int entry : chosen) {
      own.add(codes[entry]);
    }
    return own;
  }
}
