/**
 * Writes a run of a dataset: start at {@code DatasetWriter}. It creates each file at its final size
 * and hands out small serializable targets, through which any task writes parts.
 */
package io.graphfeed.dataset.internal.write;
