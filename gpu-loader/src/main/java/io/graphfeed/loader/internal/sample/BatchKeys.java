package io.graphfeed.loader.internal.sample;

import io.graphfeed.loader.internal.seeds.GivenSeeds;
import org.jspecify.annotations.Nullable;

/** The numbers and hash keys that decide what one batch holds. Each slot reuses its own. */
public final class BatchKeys {
  public int epoch;
  public long number;

  /** The batch's first position in the epoch's order of seeds. */
  public long firstItem;

  /** The seeds, if the caller gave them, in which case that order is not used. */
  public @Nullable GivenSeeds given;

  public int seedCount;
  public long shuffleKey;
  public long sampleKey;

  /** The key of fixed negatives, which no epoch or batch changes. */
  public long fixedKey;

  /** The keys of LABOR's variates in this period of batches, and in the next. */
  public long periodKey;

  public long nextPeriodKey;

  /** The weights of those two periods, out of 2^16. */
  public int cosine;

  public int sine;
}
