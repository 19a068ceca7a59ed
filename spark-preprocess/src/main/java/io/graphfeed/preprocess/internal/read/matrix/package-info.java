/** Reads MatrixMarket coordinate files as edge tables. Not public API. */
package io.graphfeed.preprocess.internal.read.matrix;
