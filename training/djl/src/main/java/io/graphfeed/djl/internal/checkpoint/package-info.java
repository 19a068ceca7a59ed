/** Saves the state of a training run to a file, and decides whether a run may resume from it. */
package io.graphfeed.djl.internal.checkpoint;
