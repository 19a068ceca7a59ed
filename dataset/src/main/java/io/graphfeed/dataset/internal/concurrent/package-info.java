/** Shares resources and results between threads and loaders. */
package io.graphfeed.dataset.internal.concurrent;
