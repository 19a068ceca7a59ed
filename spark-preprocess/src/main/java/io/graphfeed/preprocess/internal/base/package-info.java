/**
 * The existing dataset that a job reuses or adds to, and the checks that an addition loses and
 * ignores no values.
 */
package io.graphfeed.preprocess.internal.base;
