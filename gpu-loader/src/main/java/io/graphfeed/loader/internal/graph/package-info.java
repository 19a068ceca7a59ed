/** The graph as sampling reads it: its types, and its CSC as stored or sorted by time. */
package io.graphfeed.loader.internal.graph;
