package io.graphfeed.preprocess.internal.numbering;

import java.io.Serializable;

/**
 * Says which ids of one node type are nodes, and how many rows are taken already.
 *
 * @param fixedRows the rows that are taken already: by an earlier dataset, or by a count
 */
public record IdSpace(String type, Kind kind, long fixedRows) implements Serializable {
  /** Which ids are nodes. */
  public enum Kind {
    /** Those that are declared or added. Known ones keep their rows, and the rest follow. */
    OPEN,
    /** The known ones. */
    CLOSED,
    /** The numbers below the count, which are their own rows. */
    COUNTED
  }
}
