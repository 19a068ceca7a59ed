/** Which batches a rank makes in an epoch, and what is counted about them. */
package io.graphfeed.loader.internal.epoch;
