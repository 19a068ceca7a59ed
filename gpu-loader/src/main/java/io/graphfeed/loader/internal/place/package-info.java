/**
 * Decides where the graph and each feature are kept, and how large each cache is. Not public API.
 */
package io.graphfeed.loader.internal.place;
