package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;

import io.graphfeed.dataset.internal.util.Scope;
import java.util.function.Consumer;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/** Records some GPU work as a CUDA graph, so that launching it costs one driver call. */
public final class CudaGraph {
  private final Gpu gpu;
  private final Scope scope;
  private final Consumer<CUstream> work;
  private @Nullable CUgraphExec graph;
  private long recordedAfter;

  /** {@code work} queues on the stream that it is given, and allocates nothing on the GPU. */
  public CudaGraph(Gpu gpu, Scope owner, Consumer<CUstream> work) {
    this.gpu = gpu;
    this.scope = owner.own(new Scope());
    this.work = work;
  }

  /**
   * Records the work unless the recording is current. Only the consumer's thread may, because CUDA
   * forbids it to synchronise the device while another thread captures.
   */
  public void record() {
    GpuMemoryManager manager = gpu.memory();
    synchronized (manager) {
      if (graph == null || recordedAfter != manager.moves()) {
        graph = null;
        scope.close();
        graph =
            CudaStreams.capture(
                gpu, scope, manager.recording, () -> work.accept(manager.recording));
        recordedAfter = manager.moves();
      }
    }
  }

  /** With no current recording, it queues the work call by call. */
  public void launchAsync(CUstream stream) {
    synchronized (gpu.memory()) {
      if (graph == null || recordedAfter != gpu.memory().moves()) {
        work.accept(stream);
      } else {
        check(JCudaDriver.cuGraphLaunch(graph, stream), "cuGraphLaunch");
      }
    }
  }
}
