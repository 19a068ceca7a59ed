package io.graphfeed.preprocess.internal.engine;

import io.graphfeed.preprocess.internal.blocks.BlockShuffle;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.numbering.IdOccurrences;
import io.graphfeed.preprocess.internal.numbering.IdSpace;
import io.graphfeed.preprocess.internal.numbering.Numbering;
import io.graphfeed.preprocess.internal.numbering.UnknownIds;
import io.graphfeed.preprocess.internal.sort.HeavyKeys;
import io.graphfeed.preprocess.internal.spec.EdgeTableSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Numbers nodes and sorts edges, in the way of one {@link io.graphfeed.preprocess.Strategy}. */
public interface Engine {
  /**
   * Takes over a table, so that it needs no scan; or returns false. Its edges then count in the
   * numbering and in the sort by time.
   *
   * @param adds whether an end of this node type becomes a node
   */
  default boolean adopt(EdgeTableSpec table, Predicate<String> adds) {
    return false;
  }

  /** Numbers each type, in the map's order. A node table's occurrences are consecutive. */
  Numbering number(Map<IdSpace, List<IdOccurrences>> types);

  /** The edges of an adopted table that have an end which is not a node. */
  default UnknownIds unknownIdsOf(EdgeTableSpec table) {
    return UnknownIds.NONE;
  }

  /**
   * Sorts edges by destination, type, time if asked, and source, and cuts them into at least one
   * range. Each range's task gets a block for each type, and edges that tie are in one range,
   * unless the heavy keys put them in different pieces.
   */
  <R> List<R> sort(
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      HeavyKeys heavyKeys,
      BlockShuffle.Receiver<EdgeBlock, R> receiver);
}
