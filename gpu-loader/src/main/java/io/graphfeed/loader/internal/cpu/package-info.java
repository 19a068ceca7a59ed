/** The CPU back end, whose worker threads each make whole batches. Kernels must match its bits. */
package io.graphfeed.loader.internal.cpu;
