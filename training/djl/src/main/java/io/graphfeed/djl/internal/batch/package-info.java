/** Turns a minibatch's tensors and edges into DJL arrays. */
package io.graphfeed.djl.internal.batch;
