/**
 * Reads YAML job files into calls of the public API. A new key goes in the {@code KEYS} of the
 * class that reads its entry.
 */
package io.graphfeed.preprocess.internal.jobfile;
