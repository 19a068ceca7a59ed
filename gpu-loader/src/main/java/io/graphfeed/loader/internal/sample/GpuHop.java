package io.graphfeed.loader.internal.sample;

import java.util.List;

/**
 * What a sampler needs to launch its kernels for one hop. The sizes are those of the buffers, since
 * only the GPU knows a batch's own.
 *
 * @param scanThreads enough threads to count the segments' edges and resolve the previous stage
 * @param scratch the address of the kernel's scratch memory
 * @param tables the address of each of its tables, or 0 for an empty one
 */
public record GpuHop(
    int number,
    long nodes,
    long segments,
    long edges,
    long scanThreads,
    long scratch,
    List<Long> tables,
    Launcher launcher) {
  public static final long WARP_THREADS = 32;

  /** Queues kernels on the stream that samples the batch. */
  public interface Launcher {
    /**
     * They get equal grids, and one struct: the {@code Hop} of {@code hop.cuh}, then the fields.
     */
    void launch(long threads, long[] fields, String... kernels);
  }

  /** Queues kernels that take only the {@code Hop}. */
  public void launch(long threads, String... kernels) {
    launcher.launch(threads, new long[0], kernels);
  }
}
