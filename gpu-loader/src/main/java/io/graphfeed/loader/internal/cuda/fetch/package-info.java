/** Gathers a batch's features into GPU memory, through the caches and with the host's help. */
package io.graphfeed.loader.internal.cuda.fetch;
