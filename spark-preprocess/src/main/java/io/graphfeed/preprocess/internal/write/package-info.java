/**
 * Fits transforms and writes the arrays of features and tasks, in the same way for nodes and edges.
 */
package io.graphfeed.preprocess.internal.write;
