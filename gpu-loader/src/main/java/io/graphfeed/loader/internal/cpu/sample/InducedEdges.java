package io.graphfeed.loader.internal.cpu.sample;

import io.graphfeed.dataset.internal.util.Branchless;
import io.graphfeed.loader.internal.plan.BatchRecipe;
import io.graphfeed.loader.internal.sample.ExcludedEdges;
import io.graphfeed.loader.internal.sample.MappedGraph;
import org.jspecify.annotations.Nullable;

/** Lists every eligible edge of the graph between a batch's nodes, in stored order. */
final class InducedEdges extends SubgraphEdges {
  private static final int CHUNK = 1024;

  private final MappedGraph graph;
  private final NodeTable.Searchable positions;
  private final @Nullable ExcludedEdges excluded;

  // A chunk's edges whose sources are in the batch: their offsets in it, and those positions.
  private final int[] found = new int[CHUNK + 1];
  private final int[] sources = new int[CHUNK + 1];

  InducedEdges(
      BatchRecipe recipe,
      MappedGraph graph,
      NodeTable.Searchable positions,
      @Nullable ExcludedEdges excluded) {
    super(recipe);
    this.graph = graph;
    this.positions = positions;
    this.excluded = excluded;
  }

  @Override
  void fill(HostBatch batch, int segment, long node, int type) {
    long begin = graph.offset(node);
    long end = graph.offset(node + 1);
    MappedGraph.checkInRange(graph.indptr, graph.checkColumn(begin, end));
    if (lanes > 1) {
      begin = graph.firstOfType(begin, end, type);
      end = graph.firstOfType(begin, end, type + 1);
    }
    for (; begin < end; begin += CHUNK) {
      int count = findSources(begin, (int) Math.min(CHUNK, end - begin));
      reserve(batch, count);
      for (int i = 0; i < count; i++) {
        long edge = begin + found[i];
        if ((graph.weights == 0 || graph.weight(edge) > 0)
            && (excluded == null || !excluded.contains(graph.source(edge), node, type))) {
          add(sources[i], type, graph.id(edge, types.edgeIdLimit(type)));
        }
      }
    }
  }

  // Whether a source is in the batch cannot be predicted, so that does not branch.
  private int findSources(long begin, int size) {
    long nodeCount = recipe.dataset().nodeCount();
    int count = 0;
    for (int i = 0; i < size; i++) {
      long source = graph.source(begin + i);
      MappedGraph.checkInRange(graph.indices, Branchless.negativeIfOutside(source, nodeCount));
      int position = positions.find(source);
      found[count] = i;
      sources[count] = position;
      count += 1 + (position >> 31);
    }
    return count;
  }
}
