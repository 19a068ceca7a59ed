/**
 * How a table's columns become one stored array. Not public API.
 *
 * <p>A new transform is a {@link io.graphfeed.preprocess.internal.features.TransformStep.Op}, spelt
 * in {@link io.graphfeed.preprocess.internal.features.TransformSyntax} and applied by the codec of
 * its kind.
 */
package io.graphfeed.preprocess.internal.values;
