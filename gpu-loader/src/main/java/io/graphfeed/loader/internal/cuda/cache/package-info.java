/** What a GPU keeps between batches: whole arrays, and caches of feature rows. */
package io.graphfeed.loader.internal.cuda.cache;
