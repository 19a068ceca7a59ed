/** {@code load}: makes batches in this process or on executors, and dumps them on request. */
package io.graphfeed.cli.load;
