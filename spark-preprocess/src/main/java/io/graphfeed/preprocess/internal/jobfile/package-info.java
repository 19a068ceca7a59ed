/** Reads YAML job files into calls of the public API. */
package io.graphfeed.preprocess.internal.jobfile;
