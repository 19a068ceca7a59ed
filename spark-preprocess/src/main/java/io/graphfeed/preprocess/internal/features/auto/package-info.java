/**
 * Chooses an encoding for each of a table's columns from its values, for {@code features: auto}.
 * Not public API.
 */
package io.graphfeed.preprocess.internal.features.auto;
