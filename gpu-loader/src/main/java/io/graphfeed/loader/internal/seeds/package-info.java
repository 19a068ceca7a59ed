/** Which seeds an epoch has, in what order, and with which labels, times and negatives. */
package io.graphfeed.loader.internal.seeds;
