/** The buffers of one batch, as the prefetch queue sees them on either device. */
package io.graphfeed.loader.internal.batch;
