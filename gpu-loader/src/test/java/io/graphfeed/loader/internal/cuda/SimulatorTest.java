package io.graphfeed.loader.internal.cuda;

import static io.graphfeed.loader.internal.cuda.SimulatedRun.BATCHES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.loader.Placement;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses the CUDA simulator's counters and faults, which are set for a whole process. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatorTest {
  @TempDir static Path directory;
  private static String cpuChecksum;

  @BeforeAll
  static void writeDataset() {
    cpuChecksum = SimulatedRun.prepare(directory);
  }

  private static SimulatedRun run(
      Map<String, String> settings, int hops, Placement features, Part part) throws Exception {
    return SimulatedRun.of(
        directory, settings, "hops=" + hops + " features=" + features.name(), part);
  }

  @Test
  void aBatchCostsTwoGraphLaunchesAndOneWaitAtAnyDepth() throws Exception {
    JsonNode shallow = run(Map.of(), 1, Placement.GPU, Part.STEADY).stats();
    JsonNode deep = run(Map.of(), 4, Placement.GPU, Part.STEADY).stats();
    assertThat(deep.get("graphLaunches").asInt()).isEqualTo(2 * BATCHES);
    assertThat(deep.get("blockingSyncs").asInt()).isEqualTo(BATCHES);
    assertThat(deep.get("calls")).isEqualTo(shallow.get("calls"));
    assertThat(deep.get("calls").fieldNames())
        .toIterable()
        .doesNotContain("cuMemAlloc", "cuLaunchKernel");
    // Only counts come back: seven words for each of five stages, the batch's and the fetch's own.
    assertThat(deep.at("/bytes/deviceToHost").asInt())
        .isEqualTo(BATCHES * Long.BYTES * (7 * 5 + 9 + 3));
  }

  @Test
  void onlyTheBatchesRowsCrossTheBus() throws Exception {
    JsonNode gather =
        run(Map.of(), 2, Placement.PINNED, Part.STEADY).stats().at("/kernels/gather_16");
    assertThat(gather.at("/bytesRead/host").asLong())
        .isPositive()
        .isEqualTo(gather.at("/bytesWritten/device").asLong());
  }

  @Test
  void twoLoadersShareOneCopy() throws Exception {
    SimulatedRun outcome = run(Map.of(), 2, Placement.GPU, Part.WHOLE);
    assertThat(outcome.output()).contains(cpuChecksum);
    assertThat(outcome.stats().at("/peakDeviceBytes/0").asLong())
        .isBetween(8_000_000L, 12_000_000L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "7", "132"})
  void anyNumberOfMultiprocessorsGivesTheSameBatches(String count) throws Exception {
    assertThat(run(Map.of("CUDASIM_SMS", count), 2, Placement.PINNED, Part.WHOLE).output())
        .contains(cpuChecksum);
  }

  @Test
  void onASmallGpuAutoPinsAndAnExplicitPlacementFails() throws Exception {
    Map<String, String> small = Map.of("CUDASIM_MEMORY_MB", "6");
    assertThat(run(small, 2, Placement.AUTO, Part.WHOLE).output())
        .contains("in pinned memory for lack of room", cpuChecksum);
    assertThat(run(small, 2, Placement.GPU, Part.WHOLE).output())
        .containsPattern("refused: out of GPU memory .* 8000000 bytes wanted, \\d+ free on GPU 0");
  }

  @Test
  void aDriverThatLacksAFunctionIsRefused() throws Exception {
    assertThat(
            run(Map.of("CUDASIM_DRIVER_VERSION", "11030"), 2, Placement.GPU, Part.WHOLE).output())
        .contains("refused: no usable GPU: the driver is for CUDA 11.3, and 11.4 or newer");
  }

  @Test
  void aBindingThatWasLeftHalfWrittenIsReplaced(@TempDir Path temporary) throws Exception {
    Map<String, String> cache = Map.of("XDG_CACHE_HOME", temporary.toString());
    String first = ChildJvm.run(cache, List.of(), GpuDiscovery.class);
    try (Stream<Path> files = Files.walk(temporary)) {
      Path library = files.filter(file -> file.toString().endsWith(".so")).findAny().orElseThrow();
      Files.write(library, Arrays.copyOf(Files.readAllBytes(library), 5000));
    }
    assertThat(ChildJvm.run(cache, List.of(), GpuDiscovery.class))
        .contains("[\"0\"")
        .isEqualTo(first);
  }

  @Test
  void autoPinsIfMemoryThatLookedFreeIsNot() throws Exception {
    assertThat(run(Map.of("CUDASIM_FAIL", "cuMemAlloc:1"), 2, Placement.AUTO, Part.WHOLE).output())
        .contains("pinned", cpuChecksum);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cuModuleLoadDataEx:2",
        "cuMemAlloc:12+",
        "cuMemHostRegister:2",
        "cuLaunchKernel:5:701",
        "cuGraphInstantiateWithFlags:2",
        "cuGraphLaunch:8:719",
        "cuEventSynchronize:3+:700"
      })
  void aFailedCallIsReportedAndLeaksNothing(String fault) throws Exception {
    assertThat(run(Map.of("CUDASIM_FAIL", fault), 2, Placement.PINNED, Part.WHOLE).output())
        .contains("refused: ")
        .doesNotContain("checksum");
  }
}
