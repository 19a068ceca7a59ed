package io.graphfeed.loader.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.graphfeed.dataset.internal.memory.SharedMemory;
import io.graphfeed.loader.internal.cuda.SimulatedRun.Part;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How RAM is pinned, and what happens when the driver refuses. */
@Tag("simulator")
@EnabledIf(
    value = "io.graphfeed.loader.internal.cuda.SimulatedRun#isWanted",
    disabledReason = "needs the CUDA simulator")
class SimulatedPinsTest {
  @TempDir static Path directory;
  private static String cpuChecksum;

  @BeforeAll
  static void writeDataset() {
    cpuChecksum = SimulatedRun.prepare(directory);
  }

  private static String load(int megabytes, String fault, String options) throws Exception {
    Map<String, String> settings =
        Map.of("CUDASIM_MEMORY_MB", "" + megabytes, "CUDASIM_FAIL", fault);
    return SimulatedRun.of(directory, settings, options, Part.WHOLE).output();
  }

  private static SimulatedRun pins(Path folder, String fault, String step) throws Exception {
    Map<String, String> settings = Map.of("CUDASIM_MEMORY_MB", "32", "CUDASIM_FAIL", fault);
    return SimulatedRun.of(SimulatedPins.class, folder, settings, step, Part.WHOLE);
  }

  /** The plan is that of a second loader, which follows the first and tries no pin again. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "6; cuMemHostRegister:1; ; features \\S+ MiB\\) could not be pinned, mapped, GPU cache of",
        "64; cuMemHostRegister:1; edges=100; graph \\S+ .iB\\) could not be pinned, mapped",
        "64; cuMemHostRegister:2; edges=100; could not be pinned, mapped, features .* in GPU",
        "6; cuMemHostRegister:1; ram=3000000; could not be pinned, read from disk(?!.*RAM cache)",
        "6; cuMemHostRegister:1,cuMemHostRegister:2; edges=100; (could not be pinned.*){2}"
      })
  void anAutomaticPlacementFallsBack(int megabytes, String fault, String options, String plan)
      throws Exception {
    assertThat(load(megabytes, fault, options == null ? "" : options))
        .contains(cpuChecksum)
        .containsPattern(plan);
  }

  @ParameterizedTest
  @CsvSource({
    "features=PINNED, change its placement from pinned to auto",
    "graph=PINNED, change its placement from pinned to auto",
    "ramRows=90, lower the RAM cache's size"
  })
  void whatWasStatedFailsWithTheRemedy(String options, String remedy) throws Exception {
    assertThat(load(64, "cuMemHostRegister:1", options))
        .containsPattern("refused: cannot pin .*CUDA_ERROR_OUT_OF_MEMORY.*" + remedy);
  }

  @Test
  void aFatalErrorHasNoFallback() throws Exception {
    assertThat(load(6, "cuMemHostRegister:1:700", ""))
        .containsPattern("refused: .*CUDA_ERROR_ILLEGAL_ADDRESS");
  }

  @Test
  void kernelsAndCopiesCrossChunks() throws Exception {
    SimulatedRun run = pins(directory, "", "chunks");
    assertThat(run.output()).doesNotContain("refused");
    assertThat(run.stats().at("/calls/cuMemHostRegister").asInt()).isEqualTo(6);
  }

  @Test
  void aRefusedChunkUnpinsTheEarlierOnes() throws Exception {
    SimulatedRun run = pins(directory, "cuMemHostRegister:3", "chunks");
    assertThat(run.output()).contains("refused: cannot pin 24.0 KiB");
    assertThat(run.stats().at("/calls/cuMemHostUnregister").asInt()).isEqualTo(2);
  }

  @Test
  void theSharedCopyIsFilledWithoutWaitingForAStream() throws Exception {
    assumeTrue(SharedMemory.canHold(8_000_000));
    assertThat(pins(directory, "", "shared").stats().get("calls").fieldNames())
        .toIterable()
        .contains("cuMemHostRegister")
        .noneMatch(call -> call.contains("Synchronize") || call.contains("Memcpy"));
    JsonNode moved = pins(directory, "", "move").stats();
    assertThat(moved.at("/calls/cuMemHostRegister").asInt()).isOne();
    assertThat(moved.at("/bytes/deviceToHost").asInt()).isZero();
  }

  @Test
  void anArrayWhoseFileHasChangedMovesFromTheGpu(@TempDir Path own) throws Exception {
    SimulatedRun.prepare(own);
    assertThat(pins(own, "", "changeAndMove").stats().at("/bytes/deviceToHost").asInt())
        .isEqualTo(8_000_000);
  }

  @Test
  void anArrayThatCannotBePinnedStaysOnTheGpu() throws Exception {
    assertThat(pins(directory, "cuMemHostRegister:1", "move").output())
        .contains("refused: out of GPU memory for a model");
  }
}
