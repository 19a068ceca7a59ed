package io.graphfeed.loader;

import java.util.Locale;

/**
 * Which edges a batch has between its nodes. All but {@link #DIRECTIONAL} give one edge list for
 * the whole batch, in place of one for each hop.
 */
public enum Subgraph {
  /** The sampled edges, hop by hop. */
  DIRECTIONAL,

  /**
   * The sampled edges and their reverses, each pair of nodes once. An edge's reverse has the type
   * that is named {@code rev_} and its own, or the other way round. Failing that, a type between
   * nodes of one type is its own reverse, and any other takes the reverses of the only type that
   * leads back. A type with no reverse keeps its sampled edges.
   */
  BIDIRECTIONAL,

  /** Every edge of the graph between the sampled nodes, unless it is excluded or weighs 0. */
  INDUCED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
