/** Thin wrappers of the CUDA driver API, which pass memory around as plain addresses. */
package io.graphfeed.loader.internal.cuda.driver;
