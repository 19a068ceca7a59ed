package io.graphfeed.preprocess.internal.edges;

import io.graphfeed.preprocess.internal.attributes.Attributes;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.Workspace;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdBlock;
import io.graphfeed.preprocess.internal.ids.IdList;
import io.graphfeed.preprocess.internal.numbering.EndpointIndex;
import io.graphfeed.preprocess.internal.numbering.IdDictionary;
import io.graphfeed.preprocess.internal.spec.AttributeSpec;
import io.graphfeed.preprocess.internal.spec.RowRules;
import io.graphfeed.preprocess.internal.spec.TypePattern;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the edges of one type that a task reads into blocks, with ids replaced by {@link
 * EndpointIds} indexes.
 */
final class EdgeCollector {
  /** One end of the edges. */
  static final class End {
    final String type;
    final long count;
    private final EndpointIndex index;
    private final IdList pending = new IdList();
    private LongList values = new LongList();

    private End(String type, RowRules rules, EndpointIndex index) {
      this.type = type;
      this.count = rules.countOf(type);
      this.index = index;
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
      for (int found : index.indexesOf(pending)) {
        values.add(found);
      }
      pending.clear();
    }
  }

  final End source;
  final End destination;
  private final String type;
  private final AttributeSpec spec;
  private final List<EndpointIndex> indexes;
  private @Nullable Attributes attributes;

  EdgeCollector(
      String type, AttributeSpec spec, RowRules rules, Map<String, IdDictionary> dictionaries) {
    this.type = type;
    this.spec = spec;
    String from = TypePattern.sourceOf(type);
    String to = TypePattern.destinationOf(type);
    indexes =
        Stream.of(from, to)
            .distinct()
            .map(end -> new EndpointIndex(dictionaries.get(end)))
            .toList();
    source = new End(from, rules, indexes.get(0));
    destination = new End(to, rules, indexes.get(indexes.size() - 1));
    reset();
  }

  private void reset() {
    source.values = new LongList();
    destination.values = new LongList();
    attributes = spec.isEmpty() ? null : Attributes.empty(spec.columnCount());
  }

  @Nullable Attributes attributes() {
    return attributes;
  }

  /** Looks up the ids added since the last call, which is faster in groups. */
  void lookUpPendingIds() {
    source.lookUp();
    destination.lookUp();
  }

  int size() {
    return source.values.size();
  }

  int idCount() {
    return indexes.stream().mapToInt(index -> index.own().size()).sum();
  }

  long textBytes() {
    return indexes.stream().mapToLong(index -> index.own().textBytes()).sum();
  }

  EdgeScan.Block store(Workspace workspace, String file) {
    EdgeBlock edges = new EdgeBlock(0, source.values, destination.values, attributes);
    reset();
    IdBlock sources = source.index.store(workspace);
    IdBlock destinations = indexes.size() == 1 ? sources : destination.index.store(workspace);
    return EdgeScan.Block.store(workspace, type, file, edges, sources, destinations);
  }
}
