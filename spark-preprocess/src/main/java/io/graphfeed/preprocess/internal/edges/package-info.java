/** Scans edge tables into blocks, and maps the ids of their ends to rows. */
package io.graphfeed.preprocess.internal.edges;
