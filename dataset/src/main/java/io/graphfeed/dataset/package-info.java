/**
 * Reads graphfeed datasets: start at {@link io.graphfeed.dataset.GraphDataset}.
 *
 * <p>The bytes are described in {@code docs/reference.md}. Packages under {@code internal} serve
 * the other modules and may change in any release.
 *
 * @serial exclude
 */
package io.graphfeed.dataset;
