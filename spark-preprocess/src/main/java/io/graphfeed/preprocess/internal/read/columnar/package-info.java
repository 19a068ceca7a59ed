/** Reads Parquet and ORC files. Not public API. */
package io.graphfeed.preprocess.internal.read.columnar;
