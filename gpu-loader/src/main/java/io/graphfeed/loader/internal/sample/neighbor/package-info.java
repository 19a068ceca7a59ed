/** Uniform neighbour sampling, as in GraphSAGE. Its kernels are in {@code neighbor.cu}. */
package io.graphfeed.loader.internal.sample.neighbor;
