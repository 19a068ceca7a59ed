/**
 * The JVM's end of the Python package, which starts the JVM inside its own process. Not public API.
 *
 * <p>Python sends requests as JSON through {@link io.graphfeed.loader.internal.python.Bridge}, on a
 * thread for each loader. Python owns all memory that becomes a tensor, and the loader writes into
 * it. The two ends ship together.
 */
package io.graphfeed.loader.internal.python;
