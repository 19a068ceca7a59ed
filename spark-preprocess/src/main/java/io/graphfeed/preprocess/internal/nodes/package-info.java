/** Scans node tables, and shuffles their attributes into row order. */
package io.graphfeed.preprocess.internal.nodes;
