package io.graphfeed.loader.internal.cuda;

import io.graphfeed.dataset.GraphFeedException;

/** An allocation did not fit in GPU memory. */
final class GpuMemoryException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  GpuMemoryException(String what, long wanted, long free, int ordinal) {
    super(
        ("out of GPU memory for %s: %d bytes wanted, %d free on GPU %d; raise the GPU reserve, keep the"
                + " features or the graph in pinned memory, or lower the cache size, the batch size, the fanout or"
                + " the prefetch depth")
            .formatted(what, wanted, free, ordinal));
  }
}
