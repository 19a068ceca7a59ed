package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;
import jcuda.driver.JCudaDriver;

/**
 * The process of {@link SoakTest}. It takes many batches through every tier, then opens and closes
 * many times, and prints how much the process grew in each phase once that was warm.
 */
final class Soak {
  private static final int BATCH_SIZE = 2;
  private static final int BATCHES_PER_EPOCH = 100;
  private static final int WARM_EPOCHS = 2;
  // Enough to fill the simulator's record of freed memory.
  private static final int WARM_CYCLES = 40;

  private final Path directory;
  private final Device device;

  private Soak(Path directory, Device device) {
    this.directory = directory;
    this.device = device;
  }

  static void writeDataset(Path directory) {
    TestGraph.random(1, BATCH_SIZE * BATCHES_PER_EPOCH, 1).withFeature(48).write(directory).close();
  }

  /** The dataset, the device, and the numbers of batches and of cycles. */
  public static void main(String[] arguments) throws Exception {
    Soak soak = new Soak(Path.of(arguments[0]), Device.valueOf(arguments[1]));
    if (soak.device == Device.CUDA) {
      CUcontext context = SimulatedRun.keepContext(0);
      check(JCudaDriver.cuCtxPushCurrent(context), "cuCtxPushCurrent");
    }
    Footprint.prepare();
    soak.takeBatches(Integer.parseInt(arguments[2]));
    soak.measure("cycles", WARM_CYCLES, Integer.parseInt(arguments[3]), soak::openAndClose);
  }

  private LoaderBuilder options(GraphDataset data) {
    LoaderBuilder options =
        Loader.on(data)
            .allNodes()
            .batchSize(BATCH_SIZE)
            .sample(Sampler.neighbor(2))
            .features("f48")
            .device(device)
            .threads(2)
            .cpuCache(CacheSize.rows(40))
            .lookahead(2)
            .prewarm(1);
    return device == Device.CPU ? options : options.gpuCache(CacheSize.rows(20)).gpuGraphCache(300);
  }

  private void takeBatches(int batches) throws Exception {
    try (GraphDataset data = GraphDataset.open(directory);
        Loader loader = options(data).build()) {
      measure(
          "batches",
          WARM_EPOCHS,
          batches / BATCHES_PER_EPOCH,
          epoch -> loader.epoch(epoch).forEach(Minibatch::nodes));
      LoaderStats stats = loader.stats();
      assertThat(stats.diskBytesRead()).isPositive();
      assertThat(
              device == Device.CPU
                  ? List.of(stats.cpuCache())
                  : List.of(stats.cpuCache(), stats.gpuCache(), stats.graphCache()))
          .allSatisfy(tier -> assertThat(tier.misses()).isStrictlyBetween(0L, tier.lookups()));
    }
  }

  // It closes with batches in flight and one retained.
  private void openAndClose(int epoch) {
    try (GraphDataset data = GraphDataset.open(directory);
        Loader loader = options(data).build()) {
      loader.epoch(epoch).iterator().next().retain().destinations(0);
    }
  }

  private void measure(String phase, int warm, int steps, IntConsumer step) throws Exception {
    IntStream.range(0, warm).forEach(step);
    long gpuBefore = gpuBytes();
    Footprint before = Footprint.now();
    IntStream.range(warm, warm + steps).forEach(step);
    Footprint after = Footprint.now();
    System.out.println(phase + ".heap=" + (after.heap() - before.heap()));
    System.out.println(phase + ".malloc=" + (after.malloc() - before.malloc()));
    System.out.println(phase + ".mapped=" + (after.mapped() - before.mapped()));
    System.out.println(phase + ".threads=" + (after.threads() - before.threads()));
    System.out.println(phase + ".descriptors=" + (after.descriptors() - before.descriptors()));
    System.out.println(phase + ".gpu=" + (gpuBytes() - gpuBefore));
  }

  private long gpuBytes() {
    long[] free = new long[1];
    long[] total = new long[1];
    if (device == Device.CUDA) {
      check(JCudaDriver.cuMemGetInfo(free, total), "cuMemGetInfo");
    }
    return total[0] - free[0];
  }
}
