/** Reads NumPy arrays as tables. Not public API. */
package io.graphfeed.preprocess.internal.read.npy;
