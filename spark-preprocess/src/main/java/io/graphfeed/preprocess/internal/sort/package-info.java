/** Sorts blocks of edges into CSC order, in ranges that each fit one task. */
package io.graphfeed.preprocess.internal.sort;
