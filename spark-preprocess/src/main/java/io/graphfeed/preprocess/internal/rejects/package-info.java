/** Rows that were left out, and why. Not public API. */
package io.graphfeed.preprocess.internal.rejects;
