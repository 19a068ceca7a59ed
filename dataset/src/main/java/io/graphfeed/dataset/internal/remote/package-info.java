/**
 * Opens a dataset in a remote store from its manifest, and copies each file to the host's disk when
 * it is first used. A store is anything that implements {@link
 * io.graphfeed.dataset.internal.format.ReadOnlyStorage}.
 */
package io.graphfeed.dataset.internal.remote;
