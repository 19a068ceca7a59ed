/** {@code train}: trains GraphSAGE on the batches that {@code load} would make. */
package io.graphfeed.cli.train;
