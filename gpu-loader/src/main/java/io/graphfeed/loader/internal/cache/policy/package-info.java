/**
 * Eviction policies, which assign rows to a cache's slots while their caller moves the bytes. To
 * add one, implement {@code EvictionPolicy} and name it in {@code EvictionPolicy.create}.
 */
package io.graphfeed.loader.internal.cache.policy;
