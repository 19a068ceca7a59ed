package io.graphfeed.loader.internal.seeds;

import io.graphfeed.dataset.StoredArray;
import org.jspecify.annotations.Nullable;

/**
 * The seeds of one node or edge type, and what goes with them row for row.
 *
 * @param seeds rows within their types, all in range: (N) or (N, 2), int32 or int64
 * @param times int64, in the dataset's unit
 * @param timesAreIntegers whether a user gave them with no unit, so that it may be the wrong one
 * @param negatives (N, K) rows of the destination type
 */
public record SeedArrays(
    String type,
    StoredArray seeds,
    @Nullable StoredArray labels,
    @Nullable StoredArray times,
    boolean timesAreIntegers,
    @Nullable StoredArray negatives) {}
