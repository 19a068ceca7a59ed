/**
 * Runs a worker for each rank of data-parallel training, on threads or on Spark tasks, and calls
 * all of them at once. It knows nothing of the model.
 */
package io.graphfeed.djl.internal.ranks;
