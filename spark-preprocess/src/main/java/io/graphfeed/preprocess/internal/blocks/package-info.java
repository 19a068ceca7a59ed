/**
 * Holds, spills and shuffles blocks of primitive arrays, since a Spark row per edge would be most
 * of the cost. Each stage after the scan is a pure function of spilled blocks, so a retried task
 * gives the same bytes. The driver holds only a few numbers and a small sample per block.
 */
package io.graphfeed.preprocess.internal.blocks;
