/** Reads rows of arrays that stay on disk, past the page cache. Not public API. */
package io.graphfeed.dataset.internal.disk;
