/** Writes a job's rejected rows into the dataset. Not public API. */
package io.graphfeed.preprocess.internal.rejects.file;
