/** The codecs of features, edge weights and labels. Not public API. */
package io.graphfeed.preprocess.internal.features.codec;
