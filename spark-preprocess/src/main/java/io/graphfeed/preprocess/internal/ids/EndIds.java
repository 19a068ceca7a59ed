package io.graphfeed.preprocess.internal.ids;

import static java.util.Objects.requireNonNull;

import io.graphfeed.preprocess.internal.ExecutorCache;
import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Stored;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What one end of a block's edges are indexes into: their type's {@link Dictionary}, and after it
 * the block's own ids. With neither, they are rows already.
 */
public record EndIds(@Nullable NumberedIds declared, @Nullable NumberedIds own)
    implements Serializable {
  public static final EndIds ROWS = new EndIds(null, null);

  /** The rows for these indexes. */
  public final class Loaded {
    private final Longs declaredRows =
        declared == null
            ? new Longs()
            : ExecutorCache.get(declared.codes(), Longs.class, declared::rows);
    private final Longs ownRows = own == null ? new Longs() : own.rows();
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

    public Longs rows(Longs indexes) {
      if (areRows) {
        return indexes;
      }
      Longs rows = Longs.zeros(indexes.size());
      for (int i = 0; i < indexes.size(); i++) {
        rows.set(i, row(indexes.get(i)));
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
        Stored<IdList> stored = requireNonNull(declared).ids();
        declaredIds = ExecutorCache.get(stored, IdList.class, stored::load);
      }
      return declaredIds.get((int) index, new Id()).toString();
    }

    /** The first ids that are not nodes, with a count of zero. */
    public Strays examples(String type) {
      return areAllNodes() ? Strays.NONE : Strays.among(type, ownIds(), ownRows, 0);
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
