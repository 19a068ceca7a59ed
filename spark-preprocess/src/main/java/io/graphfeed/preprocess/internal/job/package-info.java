/** Runs a job's stages in order, and commits the result: start at {@code TableJob}. */
package io.graphfeed.preprocess.internal.job;
