/** Turns the tables' original ids into rows, and rows of nodes and edges back into ids. */
package io.graphfeed.loader.internal.ids;
