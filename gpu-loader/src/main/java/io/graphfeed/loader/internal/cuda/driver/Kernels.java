package io.graphfeed.loader.internal.cuda.driver;

import static io.graphfeed.loader.internal.cuda.driver.Driver.check;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.graphfeed.dataset.internal.memory.HostBuffer;
import io.graphfeed.dataset.internal.util.Scope;
import io.graphfeed.dataset.internal.util.Sizes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/** Loads the kernels on one GPU, sizes their grids and launches them by name. It is thread-safe. */
public final class Kernels {
  private static final String PTX_FOLDER = "/io/graphfeed/loader/internal/cuda/";
  private static final int BLOCK_THREADS = 256;
  private static final int MOST_PARAMETER_BYTES = 4096;
  private static final List<String> FILES =
      List.of(
          "seeds",
          "segments",
          "neighbor",
          "ranked",
          "walk",
          "compaction",
          "subgraph",
          "bidirectional",
          "induced",
          "split",
          "gather",
          "cache",
          "export");
  private static final Pattern ENTRY =
      Pattern.compile("\\.entry (\\w+)\\(\\s*\\.param [^\\[)]*\\[(\\d+)]\\s*\\)");

  /** {@code resident} of its blocks fit on a multiprocessor at once. */
  private record Kernel(CUfunction function, int resident, int parameterBytes) {}

  private final Map<String, Kernel> byName = new HashMap<>();
  private final int multiprocessors;
  private final HostBuffer struct;

  Kernels(Gpu gpu, Scope owner, int multiprocessors) {
    this.multiprocessors = multiprocessors;
    struct = owner.own(new HostBuffer(MOST_PARAMETER_BYTES));
    for (String file : FILES) {
      String ptx = read(PTX_FOLDER + file + ".ptx");
      CUmodule module = load(ptx);
      owner.own(gpu.cleanup(() -> JCudaDriver.cuModuleUnload(module)));
      // All are looked up now, since the driver may load one lazily and wait for the GPU to do so.
      ENTRY
          .matcher(ptx)
          .results()
          .forEach(entry -> byName.put(entry.group(1), find(module, entry)));
    }
  }

  private static String read(String resource) {
    try (InputStream ptx = requireNonNull(Kernels.class.getResourceAsStream(resource))) {
      return new String(ptx.readAllBytes(), US_ASCII);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CUmodule load(String ptx) {
    try (HostBuffer text = new HostBuffer(ptx.length() + 1L)) {
      text.view(0, ptx.length()).put(ptx.getBytes(US_ASCII));
      CUmodule module = new CUmodule();
      Pointer image = Driver.host(text.address());
      // No option's value is read, but for null JCuda would pass a Java array.
      check(
          JCudaDriver.cuModuleLoadDataEx(module, image, 0, new int[0], image),
          "loading kernels that need compute capability 7.0 or newer");
      return module;
    }
  }

  private static Kernel find(CUmodule module, MatchResult entry) {
    String name = entry.group(1);
    CUfunction function = new CUfunction();
    check(JCudaDriver.cuModuleGetFunction(function, module, name), "loading " + name);
    int[] resident = new int[1];
    check(
        JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
            resident, function, BLOCK_THREADS, 0),
        "sizing " + name);
    return new Kernel(function, resident[0], Integer.parseInt(entry.group(2)));
  }

  /**
   * Enough blocks for these threads, but at most {@code perMultiprocessor}, and no more than run at
   * once of each named kernel. Blocks share the work equally, so a late one would double its time.
   */
  public int blocks(long threads, int perMultiprocessor, String... names) {
    long resident = perMultiprocessor;
    for (String name : names) {
      resident = Math.min(resident, named(name).resident);
    }
    long wanted = Sizes.ceilDiv(threads, BLOCK_THREADS);
    return (int) Math.max(1, Math.min(wanted, multiprocessors * resident));
  }

  /** Queues rows of blocks of a kernel whose one parameter is a struct with these fields. */
  public synchronized void launchAsync(
      String name, int blocks, int rows, CUstream stream, long[] fields) {
    Kernel kernel = named(name);
    // The driver would read as many bytes as the kernel takes, whatever was written.
    if (Long.BYTES * fields.length != kernel.parameterBytes) {
      throw new IllegalArgumentException(
          "%s takes %d bytes, and was given %d"
              .formatted(name, kernel.parameterBytes, Long.BYTES * fields.length));
    }
    struct.view(0, MOST_PARAMETER_BYTES).asLongBuffer().put(fields);
    Pointer parameters = Pointer.to(Driver.host(struct.address()));
    check(
        JCudaDriver.cuLaunchKernel(
            kernel.function, blocks, rows, 1, BLOCK_THREADS, 1, 1, 0, stream, parameters, null),
        "launching " + name);
  }

  private Kernel named(String name) {
    return requireNonNull(byName.get(name), name);
  }
}
