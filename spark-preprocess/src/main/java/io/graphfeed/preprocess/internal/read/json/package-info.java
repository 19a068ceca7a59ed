/** Reads JSON Lines, whose keys are the columns. Not public API. */
package io.graphfeed.preprocess.internal.read.json;
