/**
 * Reads the datasets that DGL GraphBolt preprocessed, and writes the files by which it opens ours.
 */
package io.graphfeed.dataset.internal.graphbolt;
