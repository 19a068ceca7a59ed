package io.graphfeed.preprocess.internal.numbering;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.blocks.ExecutorCache;
import io.graphfeed.preprocess.internal.blocks.LongList;
import io.graphfeed.preprocess.internal.blocks.SpillFile;
import io.graphfeed.preprocess.internal.ids.Id;
import io.graphfeed.preprocess.internal.ids.IdList;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Maps the indexes at one end of a block's edges to node rows. They index the type's {@link
 * IdDictionary}, and after it the block's own ids. With neither, they are rows already.
 */
public record EndpointIds(@Nullable NumberedIds declared, @Nullable NumberedIds own)
    implements Serializable {
  public static final EndpointIds ROWS = new EndpointIds(null, null);
  private static final int GROUP = 512;

  /** The rows for these indexes. */
  public final class Loaded {
    private final LongList declaredRows =
        declared == null
            ? new LongList()
            : ExecutorCache.get(declared.codes(), LongList.class, declared::rows);
    private final LongList ownRows = own == null ? new LongList() : own.rows();
    private final boolean areRows = declared == null && own == null;
    private @Nullable IdList declaredIds;
    private @Nullable IdList ownIds;

    /** {@link NumberedIds#NO_ROW} for an id that is not a node. */
    public long row(long index) {
      int first = declaredRows.size();
      return areRows
          ? index
          : index < first ? declaredRows.get((int) index) : ownRows.get((int) index - first);
    }

    public LongList rows(LongList indexes) {
      if (areRows) {
        return indexes;
      }
      LongList rows = LongList.zeros(indexes.size());
      long[] group = new long[GROUP];
      for (int first = 0; first < indexes.size(); first += GROUP) {
        int count = Math.min(GROUP, indexes.size() - first);
        // A loop of its own, in which many cache misses overlap.
        for (int i = 0; i < count; i++) {
          group[i] = row(indexes.get(first + i));
        }
        for (int i = 0; i < count; i++) {
          rows.set(first + i, group[i]);
        }
      }
      return rows;
    }

    public boolean areAllNodes() {
      return ownRows.min() >= 0;
    }

    public String id(long index) {
      int first = declaredRows.size();
      if (areRows || index >= first) {
        return String.valueOf(areRows ? index : ownIds().get((int) index - first, new Id()));
      }
      if (declaredIds == null) {
        SpillFile<IdList> stored = requireNonNull(declared).ids();
        declaredIds = ExecutorCache.get(stored, IdList.class, stored::load);
      }
      return declaredIds.get((int) index, new Id()).toString();
    }

    /** The first ids that are not nodes, with a count of zero. */
    public UnknownIds examples(String type) {
      return areAllNodes() ? UnknownIds.NONE : UnknownIds.among(type, ownIds(), ownRows, 0);
    }

    private IdList ownIds() {
      if (ownIds == null) {
        ownIds = requireNonNull(own).ids().load();
      }
      return ownIds;
    }
  }

  public Loaded load() {
    return new Loaded();
  }
}
