/** Chooses the reader for a path. Not public API. */
package io.graphfeed.preprocess.internal.read.open;
