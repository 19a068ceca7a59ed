package io.graphfeed.cli.bench;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.cli.flags.LoadOptions;
import io.graphfeed.cli.flags.OptionFlags;
import io.graphfeed.cli.output.LoadReport;
import io.graphfeed.cli.output.Output;
import io.graphfeed.cli.output.TemporaryFolder;
import io.graphfeed.dataset.GraphDataset;
import io.graphfeed.dataset.GraphFeedException;
import io.graphfeed.dataset.InvalidOptionException;
import io.graphfeed.djl.Totals;
import io.graphfeed.loader.CacheSize;
import io.graphfeed.loader.Device;
import io.graphfeed.loader.Loader;
import io.graphfeed.loader.LoaderBuilder;
import io.graphfeed.loader.LoaderStats;
import io.graphfeed.loader.Minibatch;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.driver.CopyBandwidth;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import io.graphfeed.loader.internal.options.LoaderOptions;
import io.graphfeed.loader.internal.options.SamplingOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    description = "Generates a graph and times each device and placement on it.")
public final class BenchCommand implements Callable<Integer> {
  private static final int ROUNDS = 3;
  private static final long MAX_COPY_BYTES = 256 << 20;

  @Option(
      names = "--scale",
      paramLabel = "X",
      description = "Scale the graph; 1 is 2.5M nodes, 62M edges and 1.3 GB of files. Default: 1.")
  private double scale = 1;

  @Option(
      names = "--degree",
      paramLabel = "D",
      description = "Give each node D in-edges on average. Default: 24.8.")
  private double degree = SyntheticGraph.DEFAULT_DEGREE;

  @Option(
      names = "--width",
      paramLabel = "N",
      description = "Give each node N floats. Default: 100.")
  private int width = SyntheticGraph.DEFAULT_WIDTH;

  @Option(
      names = "--generate-only",
      description =
          "Write the graph to --out for 'load', with weights and times, and time nothing.")
  private boolean generateOnly;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "Run the warm-up and each of three rounds for at least S seconds. Default: 2.")
  private double seconds = 2;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Keep the graph in a new folder, where DGL can open it too. Default: it is deleted.")
  private @Nullable Path out;

  @Mixin private final CommandSpec loaderFlags = OptionFlags.of(SamplingOptions.ALL);
  @Mixin private Output output;

  /** With no placement for the features, it only samples. */
  private record Setup(
      Device device, Placement graphOn, @Nullable Placement featuresOn, double cachedShare) {
    Setup(Device device, Placement graphOn, @Nullable Placement featuresOn) {
      this(device, graphOn, featuresOn, 0);
    }
  }

  private record Round(LoadReport.Rates rates, double hostCores) {}

  private static final List<Setup> SETUPS =
      List.of(
          new Setup(Device.CPU, Placement.CPU, null),
          new Setup(Device.CPU, Placement.CPU, Placement.CPU),
          new Setup(Device.CUDA, Placement.GPU, null),
          new Setup(Device.CUDA, Placement.GPU, Placement.GPU),
          new Setup(Device.CUDA, Placement.GPU, Placement.PINNED),
          new Setup(Device.CUDA, Placement.GPU, Placement.PINNED, 0.2),
          new Setup(Device.CUDA, Placement.PINNED, Placement.PINNED));

  // The CPU's first batch, with and without features. Every setup must match it to be timed.
  private final Map<Boolean, Long> checksums = new HashMap<>();

  @Override
  public Integer call() throws IOException {
    require(scale > 0 && scale <= 100, "--scale is above 0 and at most 100");
    require(seconds >= 0 && seconds <= 3600, "--seconds is 0 to 3600");
    require(degree > 0 && degree <= 1000, "--degree is above 0 and at most 1000");
    require(width > 0 && width <= 10_000, "--width is 1 to 10000");
    SyntheticGraph graph = new SyntheticGraph(scale, degree, width);
    if (generateOnly) {
      if (out == null) {
        throw new InvalidOptionException("--generate-only needs --out");
      }
      graph.writeWithWeightsAndTimes(out);
      return ExitCode.OK;
    }
    LoaderOptions sampling =
        LoadOptions.of(OptionFlags.typed(loaderFlags, SamplingOptions.ALL), output.log()).loader();
    CopyBandwidth gpu = measureGpu(sampling.device());
    try (TemporaryFolder work = TemporaryFolder.create()) {
      Path directory = out == null ? work.path().resolve("graph") : out;
      output.log().println("Generating the graph");
      graph.write(directory, out != null);
      try (GraphDataset data = GraphDataset.open(directory)) {
        List<BenchReport.Row> rows = new ArrayList<>();
        for (Setup setup : SETUPS) {
          if (setup.device == Device.CPU || gpu != null) {
            rows.add(measure(sampling.subgraphBuilder(data, null, note -> {}), setup, gpu));
          }
        }
        output.print(new BenchReport(data.nodeCount(), data.edgeCount(), gpu, rows));
      }
    }
    return ExitCode.OK;
  }

  private @Nullable CopyBandwidth measureGpu(Device device) {
    if (device == Device.CPU) {
      return null;
    }
    try {
      return CopyBandwidth.measure(0, (long) Math.max(4096, Math.min(1, scale) * MAX_COPY_BYTES));
    } catch (NoGpuException e) {
      if (device == Device.CUDA) {
        throw e;
      }
      output.log().println("Timing only the CPU: " + e.reason());
      return null;
    }
  }

  private BenchReport.Row measure(LoaderBuilder options, Setup setup, @Nullable CopyBandwidth gpu) {
    GraphDataset data = options.dataset();
    options.device(setup.device).graphOn(setup.graphOn);
    long rowBytes = 0;
    if (setup.featuresOn != null) {
      options.features(SyntheticGraph.FEATURE).featuresOn(setup.featuresOn);
      rowBytes = data.feature(SyntheticGraph.FEATURE).rowBytes();
    }
    // Stated even if it is 0, or the loader would share an earlier row's cache.
    options.gpuCache(CacheSize.rows(Math.round(setup.cachedShare * data.nodeCount())));
    try (Loader loader = options.build()) {
      output.log().println("Timing " + loader.plan());
      long checksum = loader.epoch(0).iterator().next().checksum();
      if (checksums.computeIfAbsent(rowBytes > 0, hasFeatures -> checksum) != checksum) {
        throw new GraphFeedException("the first batch differs from the CPU's on " + loader.plan());
      }
      round(loader);
      Round median =
          Stream.generate(() -> round(loader))
              .limit(ROUNDS)
              .sorted(Comparator.comparingDouble(round -> round.rates.batchesPerSecond()))
              .toList()
              .get(ROUNDS / 2);
      LoadReport.Rates rates = median.rates;
      double bytesPerSecond = rates.batchesPerSecond() * rates.nodesPerBatch() * rowBytes;
      Double share = null;
      if (gpu != null && setup.device == Device.CUDA && rowBytes > 0) {
        share =
            bytesPerSecond
                * requireNonNullElse(rates.gpuCacheMiss(), 1.0)
                / (setup.featuresOn == Placement.GPU ? gpu.deviceToDevice() : gpu.hostToDevice());
      }
      return new BenchReport.Row(
          setup.device.toString(),
          setup.graphOn.toString(),
          setup.featuresOn == null ? "none" : setup.featuresOn.toString(),
          setup.cachedShare,
          rates.gpuCacheMiss(),
          rates.batchesPerSecond(),
          rates.nodesPerBatch(),
          rates.edgesPerBatch(),
          bytesPerSecond,
          share,
          median.hostCores);
    }
  }

  /** Whole epochs, so that no round starts with batches that were made before its clock did. */
  private Round round(Loader loader) {
    Totals totals = Totals.NONE;
    LoaderStats before = loader.stats();
    Duration cpuBefore = cpuTime();
    long start = System.nanoTime();
    double elapsed;
    int epoch = 0;
    do {
      for (Minibatch batch : loader.epoch(epoch++)) {
        totals = totals.plus(Totals.of(batch, 0, LoaderStats.NONE));
      }
      elapsed = (System.nanoTime() - start) / 1e9;
    } while (elapsed < seconds);
    LoaderStats stats = loader.stats().minus(before);
    double cpuSeconds = cpuTime().minus(cpuBefore).toNanos() / 1e9;
    return new Round(LoadReport.Rates.of(totals, stats, elapsed), cpuSeconds / elapsed);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
