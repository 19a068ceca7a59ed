/** Collects the bad rows that a job leaves out. Not public API. */
package io.graphfeed.preprocess.internal.rejects;
