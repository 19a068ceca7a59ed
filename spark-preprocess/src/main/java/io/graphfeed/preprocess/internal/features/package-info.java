/**
 * Defines how a table's columns become one stored array: codecs and transforms. Not public API.
 *
 * <p>A new transform is a {@code TransformStep.Op}, spelt in {@code TransformSyntax}, checked in
 * {@code TransformRules} and applied by the codec of its kind.
 */
package io.graphfeed.preprocess.internal.features;
