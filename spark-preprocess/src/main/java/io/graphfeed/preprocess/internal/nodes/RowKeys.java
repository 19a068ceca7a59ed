package io.graphfeed.preprocess.internal.nodes;

import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.features.ValueColumn;
import io.graphfeed.preprocess.internal.ids.IdList;
import java.io.Serializable;
import java.util.List;

/**
 * What a block of nodes holds besides its ids and attributes.
 *
 * @param references one for each of the table's
 * @param exactTimes as {@link RowRules#exactTimeOf}, or empty if the job does not need them
 * @param kept the spelling of each further column that was asked for
 */
public record RowKeys(List<Targets> references, LongList exactTimes, List<ValueColumn> kept)
    implements Serializable {
  /**
   * The values of one reference.
   *
   * @param indexes for each row, its place in {@code ids} or {@link #NONE}
   */
  public record Targets(IdList ids, LongList indexes) implements Serializable {
    public static final long NONE = -1;
  }
}
