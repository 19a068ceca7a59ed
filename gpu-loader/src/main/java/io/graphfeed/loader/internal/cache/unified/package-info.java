/** Decides which GPUs pool their feature caches, and which of them holds each row. */
package io.graphfeed.loader.internal.cache.unified;
