/**
 * Makes the seeds of tasks that have tables of their own, in which a node may come many times. A
 * table's rows are either the seeds, or the events that a window turns into seeds.
 */
package io.graphfeed.preprocess.internal.tasks;
