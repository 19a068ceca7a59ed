package io.graphfeed.cli.bench;

import static io.graphfeed.cli.output.Output.format;

import io.graphfeed.cli.output.Output;
import io.graphfeed.loader.internal.cuda.driver.CopyBandwidth;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of {@code bench}. Bandwidths are in bytes per second. */
record BenchReport(long nodes, long edges, @Nullable CopyBandwidth gpu, List<Row> rows)
    implements Output.Report {

  /**
   * {@code shareOfCopy} compares the bytes from the features' place with the driver's copy from
   * there.
   */
  record Row(
      String device,
      String graphOn,
      String featuresOn,
      double gpuCachedShare,
      @Nullable Double gpuCacheMiss,
      double batchesPerSecond,
      double nodesPerBatch,
      double edgesPerBatch,
      double featureBytesPerSecond,
      @Nullable Double shareOfCopy,
      double hostCores) {}

  @Override
  public String text() {
    StringBuilder text = new StringBuilder(format("%,d nodes, %,d edges%n", nodes, edges));
    if (gpu != null) {
      text.append(
          format(
              "%s copies, GB/s: host to device %.1f, device to host %.1f, on the device %.1f%n",
              gpu.gpuName(),
              gpu.hostToDevice() / 1e9,
              gpu.deviceToHost() / 1e9,
              gpu.deviceToDevice() / 1e9));
    }
    text.append(
        format(
            "%ndevice  graph   features  cached  missed  batches/s  nodes/batch  edges/batch  feature GB/s  of copy  host cores%n"));
    for (Row row : rows) {
      text.append(
          format(
              "%-8s%-8s%-8s%8s%8s%,11.1f%,13.0f%,13.0f%14s%9s%12.2f%n",
              row.device,
              row.graphOn,
              row.featuresOn,
              percent(row.gpuCachedShare == 0 ? null : row.gpuCachedShare),
              percent(row.gpuCacheMiss),
              row.batchesPerSecond,
              row.nodesPerBatch,
              row.edgesPerBatch,
              row.featureBytesPerSecond == 0
                  ? "-"
                  : format("%.1f", row.featureBytesPerSecond / 1e9),
              percent(row.shareOfCopy),
              row.hostCores));
    }
    return text.toString();
  }

  private static String percent(@Nullable Double share) {
    return share == null ? "-" : format("%.0f%%", 100 * share);
  }
}
