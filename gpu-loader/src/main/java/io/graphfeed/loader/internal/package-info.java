/**
 * What the two back ends share. Not public API.
 *
 * <p>A {@link io.graphfeed.loader.internal.backend.Backend} fills {@link
 * io.graphfeed.loader.internal.batch.BatchSlot}s as {@code docs/sampling.md} defines. A change to a
 * rule there is made in both.
 */
package io.graphfeed.loader.internal;
