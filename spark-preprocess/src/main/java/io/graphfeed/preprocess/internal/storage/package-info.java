/** Finds dataset folders with a Spark session's settings. */
package io.graphfeed.preprocess.internal.storage;
