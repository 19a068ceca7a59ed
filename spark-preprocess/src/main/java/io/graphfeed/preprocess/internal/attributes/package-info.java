/**
 * What nodes and edges carry: features, times, labels and splits. Not public API.
 *
 * <p>A scan reads raw values, which travel with their row. Once the rows are in their final order,
 * transforms are fitted and the arrays are written, in the same way for nodes and edges.
 */
package io.graphfeed.preprocess.internal.attributes;
