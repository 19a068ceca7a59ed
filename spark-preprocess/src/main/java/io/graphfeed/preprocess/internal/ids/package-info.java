/**
 * Numbers the nodes. Not public API.
 *
 * <p>Each scanned block lists its distinct ids once. It sends each id to the task that owns that
 * range of the id order; the owner sorts its ids and sends their ranks back. So no process needs
 * the whole map. A block of edges leaves out the ids that its type's {@code Dictionary} has.
 */
package io.graphfeed.preprocess.internal.ids;
