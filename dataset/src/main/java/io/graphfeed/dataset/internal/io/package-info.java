/**
 * Writes files in parallel parts, and checksums them on the way. Writing a part twice is harmless.
 * To support another kind of file system, implement {@code Storage}.
 */
package io.graphfeed.dataset.internal.io;
