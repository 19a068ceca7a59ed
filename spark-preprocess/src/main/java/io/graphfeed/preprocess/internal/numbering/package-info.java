/**
 * Gives each node id its row, and reads and writes the id map. Each distinct id of a block goes to
 * the task that owns its range of the id order, and its rank comes back, so no process needs the
 * whole map.
 */
package io.graphfeed.preprocess.internal.numbering;
