/** What the CPU and CUDA back ends have in common: their interface and their worker threads. */
package io.graphfeed.loader.internal.backend;
