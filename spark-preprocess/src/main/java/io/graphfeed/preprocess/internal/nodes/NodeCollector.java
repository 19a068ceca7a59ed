package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.IdTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the nodes of one type that a task reads into blocks. */
final class NodeCollector {
  private final String type;
  private final KeyFields keys;
  private final int columns;
  // Rows with no key may be alike, so their ids are only listed.
  private IdTable unique = new IdTable();
  private IdList ids = new IdList();
  private List<IdTable> targets = List.of();
  private List<LongList> indexes = List.of();
  Attributes values = Attributes.empty(0);
  LongList exactTimes = new LongList();
  List<ValueColumn> kept = List.of();

  NodeCollector(String type, KeyFields keys, int columns) {
    this.type = type;
    this.keys = keys;
    this.columns = columns;
    reset();
  }

  private void reset() {
    unique = new IdTable();
    ids = keys.idColumns() == 0 ? new IdList() : unique.ids();
    targets = Stream.generate(IdTable::new).limit(keys.references().size()).toList();
    indexes = Stream.generate(LongList::new).limit(keys.references().size()).toList();
    values = Attributes.empty(columns);
    exactTimes = new LongList();
    kept = Stream.generate(ValueColumn::new).limit(keys.kept()).toList();
  }

  int size() {
    return ids.size();
  }

  /** Returns false if the block has that key already. */
  boolean addId(Id id) {
    if (keys.idColumns() == 0) {
      ids.add(id);
      return true;
    }
    int row = ids.size();
    return unique.indexOf(id) == row;
  }

  void addReference(int reference, @Nullable Id target) {
    indexes
        .get(reference)
        .add(target == null ? RowKeys.Targets.NONE : targets.get(reference).indexOf(target));
  }

  long bytes() {
    long bytes = values.byteCount() + bytesOf(ids) + exactTimes.byteCount();
    for (int r = 0; r < targets.size(); r++) {
      bytes += bytesOf(targets.get(r).ids()) + indexes.get(r).byteCount();
    }
    for (int c = 0; c < kept.size(); c++) {
      bytes += kept.get(c).byteCount() + 4L * size();
    }
    return bytes;
  }

  private static long bytesOf(IdList ids) {
    return 16L * ids.size() + ids.textBytes();
  }

  /** Ends the block. Its ids' forms are noted only if the table {@code isReferenced}. */
  NodeScan.Block store(Workspace workspace, String file, boolean isReferenced) {
    List<RowKeys.Targets> references = new ArrayList<>();
    List<List<KeyForms>> forms = new ArrayList<>();
    for (int r = 0; r < targets.size(); r++) {
      IdList named = targets.get(r).ids();
      references.add(new RowKeys.Targets(named, indexes.get(r)));
      forms.add(KeyForms.of(named, keys.references().get(r).columns().size()));
    }
    boolean hasKeys = !references.isEmpty() || exactTimes.size() > 0 || !kept.isEmpty();
    NodeScan.Keys stored =
        new NodeScan.Keys(
            hasKeys ? workspace.store(new RowKeys(references, exactTimes, kept)) : null,
            isReferenced ? KeyForms.of(ids, keys.idColumns()) : List.of(),
            forms);
    NodeScan.Block block =
        new NodeScan.Block(
            type,
            file,
            IdBlock.store(workspace, ids),
            workspace.store(values),
            values.byteCount(),
            stored);
    reset();
    return block;
  }
}
