package io.graphfeed.cli.flags;

import static io.graphfeed.dataset.InvalidOptionException.require;
import static java.util.Objects.requireNonNullElse;

import io.graphfeed.loader.Device;
import io.graphfeed.loader.LoaderBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which GPUs this process loads for. */
public final class GpuFlags {
  private static final int MAX_GPUS = 1024;

  @Option(
      names = "--gpus",
      paramLabel = "N",
      description =
          "Share each epoch among the first N GPUs, which pool their feature caches."
              + " Default: one GPU.")
  private @Nullable Integer count;

  @Option(names = "--gpu", paramLabel = "ORDINAL", description = "Use this one GPU. Default: 0.")
  private @Nullable Integer ordinal;

  public void check(FlagRules flags, Device device) {
    int gpus = requireNonNullElse(count, 1);
    int first = requireNonNullElse(ordinal, 0);
    require(gpus >= 1 && gpus <= MAX_GPUS, "--gpus is 1 to %d, not %d", MAX_GPUS, gpus);
    require(first >= 0, "--gpu is 0 or more, not %d", first);
    flags.conflicts("--gpus", "--gpu", "--executors", "--ranks");
    flags.conflicts("--gpu", "--executors");
    require(
        (count == null && ordinal == null) || device != Device.CPU,
        "--gpus and --gpu conflict with making batches on the CPU");
  }

  public void applyTo(LoaderBuilder options) {
    if (ordinal != null) {
      options.device(Device.CUDA).gpu(ordinal);
    } else if (count != null) {
      options.device(Device.CUDA).gpus(IntStream.range(0, count).toArray()).share(0, count);
    }
  }

  /** The options of each of the process's loaders. */
  public List<LoaderBuilder> loaders(LoaderBuilder options) {
    if (count == null) {
      return List.of(options);
    }
    int gpus = count;
    return IntStream.range(0, gpus)
        .mapToObj(gpu -> options.copyFor(options.dataset()).gpu(gpu).share(gpu, gpus))
        .toList();
  }
}
