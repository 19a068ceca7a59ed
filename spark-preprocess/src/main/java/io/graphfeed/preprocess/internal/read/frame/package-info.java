/** Reads DataFrames, in Spark's internal row format. Not public API. */
package io.graphfeed.preprocess.internal.read.frame;
