/** Gathers rows of arrays that stay on disk, bypassing the page cache. */
package io.graphfeed.dataset.internal.disk;
