package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.Driver.check;

import io.graphfeed.dataset.internal.Scope;
import java.util.function.Consumer;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Work that is recorded as a CUDA graph, and then costs one driver call each time. */
final class Replay {
  private final Gpu gpu;
  private final Scope scope;
  private final Consumer<CUstream> work;
  private CUgraphExec graph;
  private long recordedAfter;

  /** {@code work} queues on the stream that it is given, and allocates nothing on the GPU. */
  Replay(Gpu gpu, Scope owner, Consumer<CUstream> work) {
    this.gpu = gpu;
    this.scope = owner.own(new Scope());
    this.work = work;
    synchronized (gpu.space()) {
      graph = record();
    }
  }

  private CUgraphExec record() {
    GpuSpace space = gpu.space();
    scope.close();
    CUgraphExec recorded =
        Queues.capture(gpu, scope, space.recording, () -> work.accept(space.recording));
    recordedAfter = space.moves();
    return recorded;
  }

  void launchAsync(CUstream stream) {
    synchronized (gpu.space()) {
      if (recordedAfter != gpu.space().moves()) {
        graph = record();
      }
      check(JCudaDriver.cuGraphLaunch(graph, stream), "cuGraphLaunch");
    }
  }
}
