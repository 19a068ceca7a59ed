package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.SimulatedRun.BATCHES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The caches under the CUDA simulator's counters and faults. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatedTiersTest {
  @TempDir static Path directory;
  private static String cpuChecksum;

  @BeforeAll
  static void writeDataset() {
    cpuChecksum = SimulatedRun.prepare(directory);
  }

  private static SimulatedRun steady(String options) throws Exception {
    return SimulatedRun.of(directory, Map.of(), options, Part.STEADY);
  }

  private static String onGpuOf(int megabytes, String options, Part part) throws Exception {
    return SimulatedRun.of(directory, Map.of("CUDASIM_MEMORY_MB", "" + megabytes), options, part)
        .output();
  }

  @ParameterizedTest
  @ValueSource(strings = {"features=PINNED", "ramRows=20000"})
  void bytesFromTheHostFallInStepWithTheHitRate(String source) throws Exception {
    List<Long> misses = new ArrayList<>();
    for (int rows : new int[] {0, 30, 20_000}) {
      SimulatedRun run = steady(source + " gpuRows=" + rows);
      assertThat(run.output()).contains(cpuChecksum);
      assertThat(run.stats().at("/kernels/gather_16/bytesRead/host").asLong())
          .isEqualTo(400 * run.number("misses"));
      misses.add(run.number("misses"));
    }
    assertThat(misses).doesNotHaveDuplicates().isSortedAccordingTo(Comparator.reverseOrder());
  }

  @ParameterizedTest
  @CsvSource({
    "gpuRows=500 edges=9000 lookahead=2, 3, 1",
    "gpuRows=500 ramRows=900 lookahead=2, 3, 2",
    "features=DISK, 3, 2",
  })
  void aLookupAddsOneLaunchAndAHostTierOneWaitAtAnyDepth(String options, int launches, int waits)
      throws Exception {
    JsonNode deep = steady(options + " hops=4").stats();
    assertThat(deep.get("graphLaunches").asInt()).isEqualTo(launches * BATCHES);
    assertThat(deep.get("blockingSyncs").asInt()).isEqualTo(waits * BATCHES);
    assertThat(deep.get("calls")).isEqualTo(steady(options + " hops=1").stats().get("calls"));
    assertThat(deep.get("calls").fieldNames())
        .toIterable()
        .doesNotContain("cuMemAlloc", "cuLaunchKernel");
  }

  @Test
  void aBatchFromTheCpuCrossesTheBusInOneCopy() throws Exception {
    JsonNode stats = steady("graph=CPU features=PINNED hops=4").stats();
    assertThat(stats.get("graphLaunches").asInt()).isEqualTo(2 * BATCHES);
    assertThat(stats.at("/calls/cuMemcpyHtoDAsync").asInt()).isEqualTo(BATCHES);
  }

  @Test
  void theGraphCacheTakesReadsOffTheBus() throws Exception {
    JsonNode uncached = steady("graph=PINNED").stats().get("kernels");
    JsonNode cached = steady("graph=PINNED edges=1000000").stats().get("kernels");
    assertThat(uncached.at("/scan_and_draw_edges/bytesRead/host").asLong()).isPositive();
    assertThat(cached.at("/scan_and_draw_edges/bytesRead/device").asLong()).isPositive();
    assertThat(cached.at("/scan_and_draw_edges/bytesRead/host").asLong()).isZero();
    assertThat(cached.at("/find_columns/bytesRead/host").asLong())
        .isLessThan(uncached.at("/count_edges/bytesRead/host").asLong());
  }

  @Test
  void withNoOptionsEachTierTakesTheRoomThatThereIs() throws Exception {
    assertThat(onGpuOf(6, "", Part.WHOLE))
        .contains(") in GPU memory", "lack of room", "GPU cache of", cpuChecksum);
    assertThat(onGpuOf(6, "ram=3000000", Part.WHOLE))
        .contains("too large for RAM", "GPU cache of", "RAM cache of", cpuChecksum);
    assertThat(onGpuOf(1, "", Part.WHOLE)).contains("GPU graph cache of", cpuChecksum);
    assertThat(onGpuOf(1, "ram=500000", Part.WHOLE))
        .contains("larger than the RAM budget", cpuChecksum);
  }

  @ParameterizedTest
  @CsvSource({"32, ''", "6, ''", "6, ram=3000000", "6, graph=CPU", "1, ''"})
  void automaticPlacementShrinksWhenTheGpuFillsLater(int megabytes, String options)
      throws Exception {
    String output = onGpuOf(megabytes, options, Part.CROWDED);
    assertThat(output).contains(cpuChecksum);
    assertThat(plans(output)).hasSize(2).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "gpuRows=9000", "gpuRows=9000 ramRows=500", "edges=90000"})
  void cachesAndAutomaticPlacementsGiveWayOnRequest(String options) throws Exception {
    SimulatedRun run = SimulatedRun.of(directory, Map.of(), options, Part.EVICTED);
    assertThat(run.output()).contains(cpuChecksum);
    assertThat(run.number("said"))
        .isGreaterThan(3_000_000)
        .isCloseTo(run.number("gained"), withinPercentage(1));
    assertThat(run.number("more")).isZero();
    assertThat(plans(run.output()).get(1)).doesNotContain("in GPU memory", "GPU cache of");
  }

  @Test
  void automaticPlacementLeavesTheStatedReserve() throws Exception {
    for (long reserve : new long[] {10_000_000, 12_000_000}) {
      Map<String, String> gpu = Map.of("CUDASIM_MEMORY_MB", "16");
      SimulatedRun run = SimulatedRun.of(directory, gpu, "reserve=" + reserve, Part.EVICTED);
      assertThat(run.output()).contains("GPU cache of", cpuChecksum);
      assertThat(run.number("free")).isBetween(reserve, reserve + 500_000);
    }
  }

  @Test
  void aDemandThatCannotBeMetShrinksNothing() throws Exception {
    List<String> plans = plans(onGpuOf(6, "", Part.GREEDY));
    assertThat(plans.get(1)).contains("GPU cache of").isEqualTo(plans.get(0));
  }

  private static List<String> plans(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("at "))
        .map(line -> line.substring(line.indexOf("cuda")))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "32, CROWDED, graph=GPU features=GPU, a batch",
    "32, CROWDED, graph=GPU gpuRows=9000, a batch",
    "6, WHOLE, gpuRows=20000, the GPU cache",
    "1, WHOLE, edges=1000000 features=PINNED, .*"
  })
  void aStatedSizeFailsWithTheBytesWantedAndFree(
      int megabytes, Part part, String options, String what) throws Exception {
    assertThat(onGpuOf(megabytes, options, part))
        .containsPattern(
            "refused: out of GPU memory for " + what + ": \\d+ bytes wanted, \\d+ free");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cuMemHostRegister:1",
        "cuMemHostRegister:9",
        "cuMemcpyHtoD:6:1",
        "cuGraphLaunch:9:719",
        "cuGraphLaunch:13:719",
        "cuGraphLaunch:17:719",
        "cuEventSynchronize:12+:700"
      })
  void aFailedCallIsReportedAndLeaksNothing(String fault) throws Exception {
    assertThat(
            SimulatedRun.of(
                    directory,
                    Map.of("CUDASIM_FAIL", fault),
                    "gpuRows=50 ramRows=90 prewarm=2",
                    Part.WHOLE)
                .output())
        .contains("refused: ")
        .doesNotContain("checksum");
  }
}
