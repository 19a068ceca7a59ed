package io.graphfeed.loader.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.Sampler;
import io.graphfeed.loader.Scenario;
import io.graphfeed.loader.TestGraph;
import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.Gpu;
import io.graphfeed.loader.internal.cuda.driver.GpuMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.JCudaDriver;

/** A loader's run in a process of its own, since the simulator's settings are for a process. */
record SimulatedRun(String output, JsonNode stats) {
  static final int BATCHES = 6;

  /** What the process does, and which of the simulator's counts come back. */
  enum Part {
    /** An epoch, with all the counts. */
    WHOLE,
    /** The counts of a second epoch. */
    STEADY,
    /** An epoch, after another loader has asked for more than the GPU has. */
    GREEDY,
    /** An epoch whose batches are all retained, after something else has filled the GPU. */
    CROWDED,
    /** An epoch, in the middle of which the loader is asked for all the memory that it can free. */
    EVICTED
  }

  static boolean isWanted() {
    return System.getenv("CUDASIM") != null || Boolean.getBoolean("graphfeed.requireGpu");
  }

  /** Writes a dataset with 8 MB of features, and returns the CPU's checksum for two hops. */
  static String prepare(Path directory) {
    try (GraphDataset data =
            TestGraph.random(1, 20_000, 10 * BATCHES)
                .withFeature(400)
                .write(directory.resolve("g"));
        Loader loader = options(data, "").device(Device.CPU).build()) {
      return checksum(loader, false);
    }
  }

  /**
   * {@code options} has words such as {@code hops=4} and {@code features=PINNED}. A {@link
   * Scenario} may follow them, after a bar.
   */
  static SimulatedRun of(Path directory, Map<String, String> settings, String options, Part part)
      throws IOException, InterruptedException {
    return of(SimulatedRun.class, directory, settings, options, part);
  }

  /** The same with another class's main method. */
  static SimulatedRun of(
      Class<?> main, Path directory, Map<String, String> settings, String options, Part part)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(directory, "run");
    Map<String, String> environment = new HashMap<>(settings);
    environment.put("CUDASIM_STATS", folder.resolve("whole.json").toString());
    String output =
        ChildJvm.run(
            environment,
            List.of("-XX:TieredStopAtLevel=1"),
            main,
            directory.resolve("g").toString(),
            options,
            part.name());
    JsonNode whole = new ObjectMapper().readTree(folder.resolve("whole.json").toFile());
    assertThat(whole.get("liveAllocations").asInt()).as(output).isZero();
    assertThat(whole.get("faults").asInt()).as(output).isZero();
    return new SimulatedRun(
        output,
        part == Part.STEADY
            ? new ObjectMapper().readTree(folder.resolve("steady.json").toFile())
            : whole);
  }

  /** The number that the process printed after this word. */
  long number(String word) {
    Matcher found = Pattern.compile(word + " (\\d+)").matcher(output);
    assertThat(found.find()).as(output).isTrue();
    return Long.parseLong(found.group(1));
  }

  public static void main(String[] arguments) {
    Part part = Part.valueOf(arguments[2]);
    try (GraphDataset data = GraphDataset.open(Path.of(arguments[0]))) {
      keepContext(0);
      LoaderBuilder options = options(data, arguments[1]).device(Device.CUDA);
      try (Loader loader = options.build();
          Loader twin = options.maxBatches(0).build()) {
        System.out.println("at first " + twin.plan());
        if (part == Part.GREEDY) {
          assertThatThrownBy(options.featuresOn(Placement.GPU)::build)
              .hasMessageContaining("out of GPU memory");
        }
        if (part == Part.CROWDED) {
          runCrowded(loader);
        } else if (part == Part.EVICTED) {
          runEvicted(loader);
        } else {
          System.out.println(checksum(loader, false));
        }
        if (part == Part.STEADY) {
          countOneEpoch(loader);
        }
        System.out.println("at last " + twin.plan());
      }
    } catch (GraphFeedException e) {
      System.out.println("refused: " + e.getMessage());
    }
  }

  /** As a framework would. Destroying a context frees its memory, which would hide a leak. */
  static CUcontext keepContext(int ordinal) {
    CUdevice device = Gpu.device(ordinal);
    CUcontext context = new CUcontext();
    Driver.check(JCudaDriver.cuDevicePrimaryCtxRetain(context, device), "cuDevicePrimaryCtxRetain");
    return context;
  }

  static LoaderBuilder options(GraphDataset data, String text) {
    String[] halves = text.split("[|]", 2);
    LoaderBuilder options =
        Loader.on(data).batchSize(10).sample(Sampler.neighbor(2, 2)).features("f400");
    // The tests' small GPUs are sized for a model that takes a quarter.
    String megabytes = System.getenv("CUDASIM_MEMORY_MB");
    if (megabytes != null) {
      options.gpuReserve((Long.parseLong(megabytes) << 20) / 4);
    }
    for (String word : halves[0].split(" ", -1)) {
      String value = word.substring(word.indexOf('=') + 1);
      switch (word.replace("=" + value, "")) {
        case "hops" -> {
          int[] fanouts = new int[Integer.parseInt(value)];
          Arrays.fill(fanouts, 2);
          options.sample(Sampler.neighbor(fanouts));
        }
        case "graph" -> options.graphOn(Placement.valueOf(value));
        case "features" -> options.featuresOn(Placement.valueOf(value));
        case "gpuRows" -> options.gpuCache(CacheSize.rows(Long.parseLong(value)));
        case "ramRows" -> options.cpuCache(CacheSize.rows(Long.parseLong(value)));
        case "edges" -> options.gpuGraphCache(Long.parseLong(value));
        case "ram" -> options.ramBudget(Long.parseLong(value));
        case "reserve" -> options.gpuReserve(Long.parseLong(value));
        case "lookahead" -> options.lookahead(Integer.parseInt(value));
        case "prefetch" -> options.prefetch(Integer.parseInt(value));
        case "speedup" -> options.peerSpeedup(Double.parseDouble(value));
        case "prewarm" -> options.prewarm(Integer.parseInt(value));
        default -> assertThat(word).isEmpty();
      }
    }
    return halves.length == 1
        ? options
        : new Scenario(halves[1]).applyTo(options).maxBatches(BATCHES);
  }

  private static String checksum(Loader loader, boolean retain) {
    long sum = 0;
    for (Minibatch batch : loader.epoch(0)) {
      sum += (retain ? batch.retain() : batch).checksum();
    }
    return "checksum " + sum;
  }

  private static void runCrowded(Loader loader) {
    try (Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter();
        GpuMemory unusedModel = GpuMemory.onDevice(gpu, gpu.freeBytes(), "a model")) {
      System.out.println(checksum(loader, true));
    }
  }

  private static void runEvicted(Loader loader) {
    try (Gpu gpu = Gpu.open(0)) {
      loader.watch(
          batch -> {
            if (batch.number() == 1) {
              long before = gpu.within(gpu::freeBytes);
              long said = loader.freeGpuMemory(Long.MAX_VALUE);
              long gained = gpu.within(gpu::freeBytes) - before;
              long more = loader.freeGpuMemory(1);
              System.out.printf("free %d said %d gained %d more %d%n", before, said, gained, more);
            }
          });
      System.out.println(checksum(loader, false));
    }
  }

  private static void countOneEpoch(Loader loader) {
    try (Gpu gpu = Gpu.open(0);
        Gpu.Entered unused = gpu.enter()) {
      LoaderStats before = loader.stats();
      JCudaDriver.cuProfilerStart();
      loader.epoch(1).forEach(Minibatch::nodeCount);
      JCudaDriver.cuProfilerStop();
      Path stats = Path.of(System.getenv("CUDASIM_STATS"));
      Files.copy(stats, stats.resolveSibling("steady.json"));
      System.out.println("misses " + loader.stats().minus(before).gpuCache().misses());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
