/**
 * LABOR and weighted sampling, which give each in-edge a random priority and take the smallest. The
 * kernels are in {@code ranked.cu}.
 */
package io.graphfeed.loader.internal.sample.ranked;
