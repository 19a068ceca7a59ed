package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Workspace;
import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.ids.IdTable;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills blocks with one type's edges. Their ends are indexes into the block's own lists of ids. */
final class EdgeCollector {
  /** One end of the edges. With a count, ids are rows, and there is no list. */
  static final class End {
    final String type;
    final long count;
    private final IdList pending = new IdList();
    private IdTable table = new IdTable();
    private Longs values = new Longs();

    End(String type, RowRules rules) {
      this.type = type;
      this.count = rules.countOf(type);
    }

    boolean isCounted() {
      return count != RowRules.NOT_COUNTED;
    }

    void add(Id id) {
      if (isCounted()) {
        values.add(id.number());
      } else {
        pending.add(id);
      }
    }

    private void lookUp() {
      for (int index : table.indexesOf(pending)) {
        values.add(index);
      }
      pending.clear();
    }

    private @Nullable IdBlock store(Workspace workspace) {
      return isCounted() ? null : IdBlock.store(workspace, table.ids());
    }
  }

  final End source;
  final End destination;
  private final String type;
  private final AttributeSpec spec;
  private @Nullable Attributes attributes;

  EdgeCollector(String type, AttributeSpec spec, RowRules rules) {
    this.type = type;
    this.spec = spec;
    source = new End(TypePattern.sourceOf(type), rules);
    destination = new End(TypePattern.destinationOf(type), rules);
    reset();
  }

  private void reset() {
    source.table = new IdTable();
    destination.table = source.type.equals(destination.type) ? source.table : new IdTable();
    source.values = new Longs();
    destination.values = new Longs();
    attributes = spec.isEmpty() ? null : Attributes.empty(spec.columnCount());
  }

  @Nullable Attributes attributes() {
    return attributes;
  }

  /** Looks up the ids added since the last call, which is faster in groups. */
  void settle() {
    source.lookUp();
    destination.lookUp();
  }

  int size() {
    return source.values.size();
  }

  int idCount() {
    return source.table.size() + (sharesIds() ? 0 : destination.table.size());
  }

  long textBytes() {
    return source.table.ids().textBytes()
        + (sharesIds() ? 0L : destination.table.ids().textBytes());
  }

  private boolean sharesIds() {
    return source.table == destination.table;
  }

  EdgeScan.Block store(Workspace workspace, String file) {
    EdgeBlock edges = new EdgeBlock(0, source.values, destination.values, attributes);
    IdBlock sources = source.store(workspace);
    IdBlock destinations = sharesIds() ? sources : destination.store(workspace);
    EdgeBlock sample = edges.select(EdgeInput.sampled(edges, workspace));
    Attributes sampled = sample.attributes();
    EdgeScan.Block block =
        new EdgeScan.Block(
            type,
            file,
            workspace.store(edges),
            sources,
            destinations,
            new EdgeBlock(
                0,
                sample.sources(),
                sample.destinations(),
                sampled == null
                    ? null
                    : new Attributes(List.of(), sampled.times(), sampled.marks())),
            edges.size(),
            EdgeInput.bytesOf(edges));
    reset();
    return block;
  }
}
