/** Makes a dataset, in memory or in files, of a graph whose arrays are a caller's tensors. */
package io.graphfeed.dataset.internal.tensors;
