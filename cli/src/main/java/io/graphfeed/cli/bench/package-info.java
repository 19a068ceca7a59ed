/** {@code bench} and {@code replay}, which measure devices, placements and cache policies. */
package io.graphfeed.cli.bench;
