/** Turns sorted edges into the CSC arrays, after taking out repeated and held-out edges. */
package io.graphfeed.preprocess.internal.topology;
