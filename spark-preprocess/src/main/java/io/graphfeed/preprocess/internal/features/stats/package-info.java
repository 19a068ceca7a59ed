/** Column statistics with the same bits for any partitioning. Not public API. */
package io.graphfeed.preprocess.internal.features.stats;
