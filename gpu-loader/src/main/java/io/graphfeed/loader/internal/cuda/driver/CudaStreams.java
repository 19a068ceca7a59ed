package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static jcuda.driver.CUevent_flags.CU_EVENT_BLOCKING_SYNC;
import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
import static jcuda.driver.CUstream_flags.CU_STREAM_NON_BLOCKING;

import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import jcuda.driver.CUevent;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Creates CUDA streams and events, and queues work on them. The given scope owns what is created.
 */
public final class CudaStreams {
  private CudaStreams() {}

  /** A stream that does not wait for the default stream. An urgent one's blocks are run first. */
  public static CUstream stream(Gpu gpu, Scope owner, boolean urgent) {
    int[] least = new int[1];
    int[] greatest = new int[1];
    check(JCudaDriver.cuCtxGetStreamPriorityRange(least, greatest), "cuCtxGetStreamPriorityRange");
    CUstream stream = new CUstream();
    int priority = urgent ? greatest[0] : least[0];
    check(
        JCudaDriver.cuStreamCreateWithPriority(stream, CU_STREAM_NON_BLOCKING, priority),
        "cuStreamCreateWithPriority");
    owner.own(gpu.cleanup(() -> JCudaDriver.cuStreamDestroy(stream)));
    return stream;
  }

  /** An event on which the host sleeps instead of spinning. */
  public static CUevent event(Gpu gpu, Scope owner) {
    return event(gpu, owner, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING);
  }

  /** An event that also notes when it happened. */
  public static CUevent timedEvent(Gpu gpu, Scope owner) {
    return event(gpu, owner, CU_EVENT_BLOCKING_SYNC);
  }

  private static CUevent event(Gpu gpu, Scope owner, int flags) {
    CUevent event = new CUevent();
    check(JCudaDriver.cuEventCreate(event, flags), "cuEventCreate");
    owner.own(gpu.cleanup(() -> JCudaDriver.cuEventDestroy(event)));
    return event;
  }

  public static void record(CUevent event, CUstream stream) {
    check(JCudaDriver.cuEventRecord(event, stream), "cuEventRecord");
  }

  /** Makes the stream's later work follow the event. The host does not wait. */
  public static void follow(CUstream stream, CUevent event) {
    check(JCudaDriver.cuStreamWaitEvent(stream, event, 0), "cuStreamWaitEvent");
  }

  public static void await(CUevent event) {
    check(JCudaDriver.cuEventSynchronize(event), "making a batch");
  }

  public static void await(CUstream stream) {
    check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
  }

  public static void uploadAsync(long host, long device, long bytes, CUstream stream) {
    int result =
        JCudaDriver.cuMemcpyHtoDAsync(Driver.device(device), Driver.host(host), bytes, stream);
    check(result, "cuMemcpyHtoDAsync");
  }

  public static void downloadAsync(long device, long host, long bytes, CUstream stream) {
    int result =
        JCudaDriver.cuMemcpyDtoHAsync(Driver.host(host), Driver.device(device), bytes, stream);
    check(result, "cuMemcpyDtoHAsync");
  }

  /** Sets every int32 in these bytes of device memory. */
  public static void fillAsync(long device, long bytes, int value, CUstream stream) {
    int result = JCudaDriver.cuMemsetD32Async(Driver.device(device), value, bytes / 4, stream);
    check(result, "cuMemsetD32Async");
  }

  /** Without this, another library's capture in global mode and this thread's waits both fail. */
  public static void ignoreOthersCaptures() {
    int[] mode = {CU_STREAM_CAPTURE_MODE_THREAD_LOCAL};
    check(JCudaDriver.cuThreadExchangeStreamCaptureMode(mode), "cuThreadExchangeStreamCaptureMode");
  }

  /**
   * Records what {@code work} queues on the stream, instead of running it.
   *
   * @return null if another library spoiled the recording, as by synchronising the device
   */
  static @Nullable CUgraphExec capture(Gpu gpu, Scope owner, CUstream stream, Runnable work) {
    check(
        JCudaDriver.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
        "cuStreamBeginCapture");
    CUgraph graph = new CUgraph();
    int ended = CUresult.CUDA_ERROR_UNKNOWN;
    try {
      try {
        work.run();
      } finally {
        ended = JCudaDriver.cuStreamEndCapture(stream, graph);
      }
      check(ended, "cuStreamEndCapture");
      CUgraphExec instance = new CUgraphExec();
      check(JCudaDriver.cuGraphInstantiate(instance, graph, 0), "cuGraphInstantiate");
      owner.own(gpu.cleanup(() -> JCudaDriver.cuGraphExecDestroy(instance)));
      return instance;
    } catch (GraphFeedException e) {
      if (ended == CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED) {
        return null;
      }
      throw e;
    } finally {
      if (ended == CUresult.CUDA_SUCCESS) {
        JCudaDriver.cuGraphDestroy(graph);
      }
    }
  }
}
