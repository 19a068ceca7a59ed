/** {@code preprocess}: turns its flags into a preprocessing job, and shows its progress. */
package io.graphfeed.cli.preprocess;
