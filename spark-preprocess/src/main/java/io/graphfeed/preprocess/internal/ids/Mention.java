package io.graphfeed.preprocess.internal.ids;

import io.graphfeed.preprocess.internal.Longs;
import io.graphfeed.preprocess.internal.Stored;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A block of ids, and what it says about them.
 *
 * @param table for {@link Role#DECLARED}, the node table's number
 * @param rows for {@link Role#KNOWN}, each id's row
 */
public record Mention(
    IdBlock block, Role role, int table, String file, @Nullable Stored<Longs> rows)
    implements Serializable {
  /** In ascending order of what it takes to be a node. */
  public enum Role {
    /** They had these rows in an earlier dataset. */
    KNOWN,
    /** They should be nodes already. */
    USED,
    /** They become nodes. */
    ADDED,
    /** They are rows of a node table, so each comes once. */
    DECLARED
  }

  public static Mention of(IdBlock block, boolean adds) {
    return new Mention(block, adds ? Role.ADDED : Role.USED, 0, "", null);
  }

  public static Mention declared(IdBlock block, int table, String file) {
    return new Mention(block, Role.DECLARED, table, file, null);
  }

  public static Mention known(IdBlock block, Stored<Longs> rows) {
    return new Mention(block, Role.KNOWN, 0, "", rows);
  }
}
