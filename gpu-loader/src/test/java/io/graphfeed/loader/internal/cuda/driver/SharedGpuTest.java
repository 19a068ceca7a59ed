package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL;
import static jcuda.driver.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.internal.memory.Memory;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.NeedsGpu;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.cuda.sample.SamplingWorkspace;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import jcuda.driver.CUgraph;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** CUDA's rules for capturing, where other datasets and libraries use the same context. */
@Tag("gpu")
@ExtendWith(NeedsGpu.class)
class SharedGpuTest {
  private final Scope scope = new Scope();
  private Gpu gpu;
  private CUstream stream;

  @BeforeEach
  void enterGpu() {
    gpu = scope.own(Gpu.open(0));
    scope.own(gpu.enter());
    stream = CudaStreams.stream(gpu, scope, false);
  }

  @AfterEach
  void leaveGpu() {
    scope.close();
  }

  private <T> T onAnotherThread(Supplier<T> calls) {
    return CompletableFuture.supplyAsync(() -> gpu.within(calls), task -> new Thread(task).start())
        .join();
  }

  @Test
  void anotherDatasetMovesMemoryOnlyAfterARecording() throws Exception {
    Gpu ofAnother = scope.own(Gpu.open(0));
    long before = gpu.memory().moves();
    FutureTask<Void> move = new FutureTask<>(() -> ofAnother.memory().move(() -> {}), null);
    Thread mover = new Thread(move);

    new CudaGraph(
            gpu,
            scope,
            recording -> {
              mover.start();
              while (mover.isAlive() && mover.getState() != Thread.State.BLOCKED) {
                Thread.onSpinWait();
              }
            })
        .record();
    move.get();

    assertThat(gpu.memory().moves()).isEqualTo(before + 1);
  }

  @Test
  void workWhoseRecordingIsSpoiledStillRunsAndIsRecordedLater() {
    GpuMemory cell = scope.own(GpuMemory.pinned(gpu, Integer.BYTES));
    AtomicInteger calls = new AtomicInteger();
    CudaGraph replay =
        new CudaGraph(
            gpu,
            scope,
            queue -> {
              if (calls.incrementAndGet() == 1) {
                onAnotherThread(JCudaDriver::cuCtxSynchronize);
              }
              SamplingWorkspace.empty(cell.address(), Integer.BYTES, queue);
            });

    for (int launch = 0; launch < 3; launch++) {
      Memory.putInt(cell.hostAddress(), 0, 0);
      replay.record();
      replay.launchAsync(stream);
      check(JCudaDriver.cuStreamSynchronize(stream), "cuStreamSynchronize");
      assertThat(Memory.getInt(cell.hostAddress(), 0)).isEqualTo(-1);
    }

    assertThat(calls).as("spoiled, run directly, and recorded").hasValue(3);
  }

  /** The workers allocate for their first batches, which a capture in global mode forbids. */
  @Test
  void workersLeaveAnotherLibrarysCaptureIntact(@TempDir Path directory) {
    GraphDataset data = scope.own(TestGraph.random(1, 64, 1).write(directory));
    Loader loader =
        scope.own(
            Loader.on(data)
                .allNodes()
                .batchSize(8)
                .device(Device.CUDA)
                .graphOn(Placement.CPU)
                .sample(Sampler.neighbor(2))
                .build());
    CUgraph graph = new CUgraph();

    check(JCudaDriver.cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL), "capturing");
    int seeds;
    int ended;
    try {
      seeds = onAnotherThread(() -> seedsOfAnEpoch(loader));
    } finally {
      ended = JCudaDriver.cuStreamEndCapture(stream, graph);
    }

    assertThat(ended).isEqualTo(CUresult.CUDA_SUCCESS);
    assertThat(seeds).isEqualTo(64);
    check(JCudaDriver.cuGraphDestroy(graph), "cuGraphDestroy");
  }

  private static int seedsOfAnEpoch(Loader loader) {
    JCudaDriver.cuThreadExchangeStreamCaptureMode(new int[] {CU_STREAM_CAPTURE_MODE_RELAXED});
    int seeds = 0;
    for (Minibatch batch : loader.epoch(0)) {
      seeds += batch.seedCount();
    }
    return seeds;
  }
}
