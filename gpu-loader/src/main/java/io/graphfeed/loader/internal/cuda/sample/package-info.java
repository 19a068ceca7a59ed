/**
 * Puts a sampled batch in GPU memory, either by running the sampling kernels or by uploading what
 * the CPU sampled. Not public API.
 */
package io.graphfeed.loader.internal.cuda.sample;
