package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.NumberedIds;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;

/** Turns the numbering's sorted rows into stored blocks. */
final class SqlIdBlocks {
  /** Nodes of one type, all live or all vanished. */
  record Nodes(int space, boolean live, NumberedIds ids, int undeclared) implements Serializable {}

  private final int space;
  private final boolean live;
  private final IdList ids = new IdList();
  private final LongList rows = new LongList();
  private int undeclared;

  private SqlIdBlocks(int space, boolean live) {
    this.space = space;
    this.live = live;
  }

  /** Takes {@code space, id, role, row}. */
  static List<Nodes> nodes(Iterator<InternalRow> sorted, Workspace workspace) {
    List<Nodes> stored = new ArrayList<>();
    Map<Integer, SqlIdBlocks> open = new TreeMap<>();
    Id id = new Id();
    while (sorted.hasNext()) {
      InternalRow row = sorted.next();
      int space = row.getInt(0);
      int role = row.getInt(2);
      boolean live = IdOccurrences.Role.values()[role].makesNode();
      int key = 2 * space + (live ? 1 : 0);
      SqlIdBlocks block = open.computeIfAbsent(key, absent -> new SqlIdBlocks(space, live));
      byte[] text = row.getUTF8String(1).getBytes();
      id.setSpelling(text, 0, text.length);
      block.ids.add(id);
      block.rows.add(row.getLong(3));
      block.undeclared += role == IdOccurrences.Role.ADDED.ordinal() ? 1 : 0;
      if (IdBlock.isFull(workspace, block.ids)) {
        stored.add(block.store(workspace));
        open.remove(key);
      }
    }
    open.values().forEach(block -> stored.add(block.store(workspace)));
    return stored;
  }

  private Nodes store(Workspace workspace) {
    NumberedIds stored =
        new NumberedIds(workspace.store(ids), ids.size(), workspace.store(rows), 0);
    return new Nodes(space, live, stored, undeclared);
  }

  /** Takes {@code block, place, row}, with every place of each block. */
  static Map<Integer, SpillFile<LongList>> rowsOfBlocks(
      Iterator<InternalRow> sorted, Workspace workspace) {
    Map<Integer, SpillFile<LongList>> stored = new HashMap<>();
    LongList rows = new LongList();
    int block = 0;
    while (sorted.hasNext()) {
      InternalRow row = sorted.next();
      if (row.getInt(0) != block && rows.size() > 0) {
        stored.put(block, workspace.store(rows));
        rows = new LongList();
      }
      block = row.getInt(0);
      rows.add(row.getLong(2));
    }
    if (rows.size() > 0) {
      stored.put(block, workspace.store(rows));
    }
    return stored;
  }
}
