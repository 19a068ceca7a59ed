/** Reads, counts and numbers categories. Not public API. */
package io.graphfeed.preprocess.internal.features.category;
