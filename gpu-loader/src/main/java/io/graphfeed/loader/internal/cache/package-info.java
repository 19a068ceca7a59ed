/**
 * Cache policies and the RAM tier. No CUDA. Not public API.
 *
 * <p>A {@link io.graphfeed.loader.internal.cache.policy.EvictionPolicy} only assigns rows to slots,
 * and its caller moves the bytes. To add one, implement it here and name it in {@code
 * Policy.create}.
 */
package io.graphfeed.loader.internal.cache;
