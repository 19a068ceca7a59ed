package io.graphfeed.loader.internal.cuda;

import io.graphfeed.loader.internal.cuda.driver.Driver;
import io.graphfeed.loader.internal.cuda.driver.NoGpuException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcuda.driver.JCudaDriver;

/** Prints the CUDA ordinals that this process sees, as Spark expects of a discovery script. */
public final class GpuDiscovery {
  private GpuDiscovery() {}

  public static void main(String[] arguments) {
    int[] count = new int[1];
    try {
      Driver.requireStarted();
      Driver.check(JCudaDriver.cuDeviceGetCount(count), "cuDeviceGetCount");
    } catch (NoGpuException e) {
      // Spark then refuses to start only those processes that asked for a GPU.
      System.err.println("graphfeed: found no GPU: " + e.reason());
    }
    System.out.println(
        IntStream.range(0, count[0])
            .mapToObj(ordinal -> "\"" + ordinal + "\"")
            .collect(Collectors.joining(", ", "{\"name\": \"gpu\", \"addresses\": [", "]}")));
  }
}
