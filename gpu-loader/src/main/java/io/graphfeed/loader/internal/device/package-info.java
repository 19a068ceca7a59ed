/** Chooses between the CPU and CUDA, and opens that back end. */
package io.graphfeed.loader.internal.device;
