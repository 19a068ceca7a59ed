package io.graphfeed.loader;

import static io.graphfeed.dataset.InvalidOptionException.require;

import java.io.Serializable;

/** A feature cache's budget. A cache never grows past the data's own size. */
public record CacheSize(long amount, boolean inBytes) implements Serializable {
  public CacheSize {
    require(amount >= 0, "a cache's size is 0 or more, not %d", amount);
  }

  /** Room for this many nodes' rows of every feature behind the cache. */
  public static CacheSize rows(long rows) {
    return new CacheSize(rows, false);
  }

  /** As many rows as fit in this many bytes, together with the cache's own tables. */
  public static CacheSize bytes(long bytes) {
    return new CacheSize(bytes, true);
  }
}
