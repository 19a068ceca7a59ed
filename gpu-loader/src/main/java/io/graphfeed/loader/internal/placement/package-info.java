/** Decides where the graph and each feature are kept, and how large each cache is. */
package io.graphfeed.loader.internal.placement;
