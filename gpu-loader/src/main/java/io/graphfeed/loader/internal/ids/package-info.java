/** Turns the tables' original ids into rows, and back. */
package io.graphfeed.loader.internal.ids;
