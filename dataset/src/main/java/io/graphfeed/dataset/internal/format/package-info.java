/**
 * Reads a dataset's manifest, {@code .npy} headers and checksums. A new format version raises
 * {@code Manifest.FORMAT_VERSION}, and gives older manifests its keys in {@code OlderManifests}.
 */
package io.graphfeed.dataset.internal.format;
