package io.graphfeed.loader;

import java.util.Locale;

/** How the RAM cache chooses the rows that it keeps. */
public enum CachePolicy {
  /** The rows that the coming batches need soonest, and after those the most used. */
  LOOKAHEAD,
  S3_FIFO,
  SIEVE,
  LRU,
  CLOCK;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
