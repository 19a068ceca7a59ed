/**
 * Drafts a job file from a folder, a RelBench manifest or a database. Keys that the source does not
 * declare are proposed from names, and all are checked against the values. Start at {@code
 * Drafting}.
 */
package io.graphfeed.preprocess.internal.draft;
