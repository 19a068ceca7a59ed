/**
 * Samples a whole batch on one CPU thread: its seeds, the hop loop, node numbering and the lists by
 * type. Not public API.
 *
 * <p>The cost is memory latency, so each step that reads at random is a tight loop of independent
 * loads, which the processor overlaps.
 */
package io.graphfeed.loader.internal.cpu.sample;
