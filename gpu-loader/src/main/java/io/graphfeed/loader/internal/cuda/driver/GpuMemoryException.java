package io.graphfeed.loader.internal.cuda.driver;

import io.graphfeed.dataset.GraphFeedException;

/** An allocation did not fit in GPU memory. */
public final class GpuMemoryException extends GraphFeedException {
  private static final long serialVersionUID = 1;

  public GpuMemoryException(String what, long wanted, long free, int ordinal) {
    super(
        ("out of GPU memory for %s: %d bytes wanted, %d free on GPU %d; raise the GPU reserve, keep the"
                + " features or the graph in pinned memory, or lower the cache size, the batch size, the fanout or"
                + " the prefetch depth")
            .formatted(what, wanted, free, ordinal));
  }
}
