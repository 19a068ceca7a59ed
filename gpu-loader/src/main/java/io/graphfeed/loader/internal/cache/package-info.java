/** What all feature caches share: lists of rows, the coming batches, and the order of writes. */
package io.graphfeed.loader.internal.cache;
