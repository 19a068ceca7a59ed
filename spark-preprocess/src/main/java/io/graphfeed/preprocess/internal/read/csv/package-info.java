/** Reads delimited text, with a layout worked out from each file's first rows. Not public API. */
package io.graphfeed.preprocess.internal.read.csv;
