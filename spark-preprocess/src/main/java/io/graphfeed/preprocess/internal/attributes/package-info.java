/**
 * Reads what nodes and edges carry: features, times, labels and splits. They travel with their row
 * as raw values until the rows are in their final order.
 */
package io.graphfeed.preprocess.internal.attributes;
