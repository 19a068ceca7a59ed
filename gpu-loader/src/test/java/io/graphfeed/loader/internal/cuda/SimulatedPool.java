package io.graphfeed.loader.internal.cuda;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jcuda.driver.JCudaDriver;

/**
 * The process of {@link SimulatedPoolTest}. It makes runs that are separated by semicolons, and
 * prints a line for each. A run is a number of GPUs, a GPU's crowding, and the words of {@link
 * SimulatedRun}.
 */
final class SimulatedPool {
  /** What else takes the memory of GPU 1. */
  enum Crowding {
    NONE,
    HALF_BEFORE,
    ALL_LATER,
    /** As the last, but the loader is then asked to make room. */
    ALL_LATER_AND_ASKED
  }

  private SimulatedPool() {}

  public static void main(String[] arguments) {
    int devices = Integer.parseInt(System.getenv().getOrDefault("CUDASIM_DEVICES", "1"));
    IntStream.range(0, devices).forEach(SimulatedRun::keepContext);
    for (String run : arguments[1].split(";", -1)) {
      String[] words = run.split(",", 3);
      try (GraphDataset data = GraphDataset.open(Path.of(arguments[0]));
          Scope scope = new Scope()) {
        LoaderBuilder options = SimulatedRun.options(data, words[2]).device(Device.CUDA);
        System.out.println(
            run(options, Integer.parseInt(words[0]), Crowding.valueOf(words[1]), scope));
      } catch (GraphFeedException e) {
        System.out.println("refused: " + e.getMessage());
      }
    }
  }

  private static String run(LoaderBuilder options, int gpus, Crowding crowding, Scope scope) {
    if (crowding == Crowding.HALF_BEFORE) {
      take(2, scope);
    }
    options.gpus(IntStream.range(0, gpus).toArray());
    List<Loader> loaders =
        IntStream.range(0, gpus)
            .mapToObj(i -> scope.own(options.gpu(i).share(i, gpus).build()))
            .toList();
    String before = plans(loaders);
    boolean crowded = crowding == Crowding.ALL_LATER || crowding == Crowding.ALL_LATER_AND_ASKED;
    if (crowded) {
      take(1, scope);
    }
    if (crowding == Crowding.ALL_LATER_AND_ASKED) {
      loaders.get(1).freeGpuMemory(1 << 20);
    }
    long waitsBefore = deviceWideWaits();
    long checksum = atOnce(loaders, crowded);
    long waits = deviceWideWaits() - waitsBefore;
    LoaderStats stats = loaders.stream().map(Loader::stats).reduce(LoaderStats::plus).orElseThrow();
    return "checksum %d peer %d host %d waits %d plans %s%s"
        .formatted(
            checksum,
            stats.peerHits(),
            stats.gpuCache().misses(),
            waits,
            before,
            before.equals(plans(loaders)) ? "" : " then " + plans(loaders));
  }

  /** The calls so far that can wait for other streams than the loader's. */
  private static long deviceWideWaits() {
    try (Gpu gpu = Gpu.open(0)) {
      gpu.within(JCudaDriver::cuProfilerStop);
      JsonNode stats = new ObjectMapper().readTree(new File(System.getenv("CUDASIM_STATS")));
      return Stream.of("cuCtxSynchronize", "cuMemFree", "cuMemHostUnregister")
          .mapToLong(call -> stats.at("/calls/" + call).asLong())
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String plans(List<Loader> loaders) {
    return loaders.stream().map(Loader::plan).toList().toString();
  }

  private static void take(int divisor, Scope owner) {
    Gpu gpu = owner.own(Gpu.open(1));
    owner.own(gpu.within(() -> GpuMemory.onDevice(gpu, gpu.freeBytes() / divisor, "a model")));
  }

  // Retained batches make a loader ask for more memory.
  private static long atOnce(List<Loader> loaders, boolean retain) {
    List<CompletableFuture<Long>> sums =
        loaders.stream()
            .map(
                loader ->
                    CompletableFuture.supplyAsync(
                        () -> sum(loader, retain), task -> new Thread(task).start()))
            .toList();
    try {
      CompletableFuture.allOf(sums.toArray(CompletableFuture[]::new)).join();
    } catch (CompletionException e) {
      throw (RuntimeException) e.getCause();
    }
    return sums.stream().mapToLong(CompletableFuture::join).sum();
  }

  private static long sum(Loader loader, boolean retain) {
    long sum = 0;
    for (int pass = retain ? 3 : 1; pass > 0; pass--) {
      sum = 0;
      for (Minibatch batch : loader.epoch(0)) {
        sum += (retain ? batch.retain() : batch).checksum();
      }
    }
    return sum;
  }
}
