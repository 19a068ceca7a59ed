package io.graphfeed.preprocess.internal;

import io.graphfeed.preprocess.internal.edges.Crowds;
import io.graphfeed.preprocess.internal.edges.EdgeBlock;
import io.graphfeed.preprocess.internal.edges.EdgeInput;
import io.graphfeed.preprocess.internal.edges.EdgeSchema;
import io.graphfeed.preprocess.internal.ids.IdSpace;
import io.graphfeed.preprocess.internal.ids.Mention;
import io.graphfeed.preprocess.internal.ids.Numbering;
import io.graphfeed.preprocess.internal.ids.Strays;
import io.graphfeed.preprocess.internal.spec.EdgeTable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The steps that a {@link io.graphfeed.preprocess.Strategy} does in its own way. */
public interface Engine {
  /**
   * Takes over a table, so that it needs no scan; or returns false. Its edges then count in the
   * numbering and in the sort by time.
   *
   * @param adds whether an end of this node type becomes a node
   */
  default boolean adopt(EdgeTable table, Predicate<String> adds) {
    return false;
  }

  /** Numbers each type, in the map's order. A node table's mentions are consecutive. */
  Numbering number(Map<IdSpace, List<Mention>> types);

  /** The edges of an adopted table that have an end which is not a node. */
  default Strays straysOf(EdgeTable table) {
    return Strays.NONE;
  }

  /**
   * Sorts edges by destination, type, time if asked, and source, and cuts them into at least one
   * range. Each range's task gets a block for each type, and edges that tie are in one range,
   * unless the crowds put them in different pieces.
   */
  <R> List<R> sort(
      List<EdgeInput> inputs,
      EdgeSchema schema,
      boolean byTime,
      Crowds crowds,
      Exchange.Receiver<EdgeBlock, R> receiver);
}
