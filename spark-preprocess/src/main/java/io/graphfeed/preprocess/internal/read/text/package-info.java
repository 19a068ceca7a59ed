/** Reads text files as lines, whatever their compression and encoding. Not public API. */
package io.graphfeed.preprocess.internal.read.text;
